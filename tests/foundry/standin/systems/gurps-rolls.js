/** The Game Aid's rolls against a number: the sheet's buttons, the modifier bucket, and the count of a turn's actions. */

const DEFENSES = { Dodge: "Dodge", P: "Parry", B: "Block" };
const typed = !game.system.version.startsWith("0.");

/** A few of the Game Aid's labels. A test chooses German by setting `language` before the page loads. */
export const words = {
  GURPS:
    globalThis.language === "de"
      ? {
          modifierToHit: "auf Angriff",
          hitLocationNeck: "Nacken",
          modifiers_: { dodgeRetreat: "Ausweichen (Rückzug)" },
        }
      : { modifierToHit: "to hit", hitLocationNeck: "Neck", modifiers_: { dodgeRetreat: "to Dodge (Retreat)" } },
};

const modeSetting = game.release.generation >= 14 ? "messageMode" : "rollMode";
game.settings.register("core", modeSetting, { scope: "client", default: typed ? "public" : "publicroll" });
game.settings.register("gurps", typed ? "damage.default-hitlocation" : "default-hitlocation", { default: "Torso" });
game.settings.register("gurps", "use-max-actions", { default: "allCombatant" });

/** One for the client, whoever rolls next. Modifiers with the same words add up. */
const ModifierBucket = {
  list: [],
  addModifier(mod, desc) {
    const same = this.list.find((each) => each.desc === desc);
    if (same) same.modint += Number(mod);
    else this.list.push({ modint: Number(mod), desc });
  },
  applyMods() {
    return this.list.splice(0).map((each) => ({ ...each, mod: `${each.modint < 0 ? "" : "+"}${each.modint}` }));
  },
};

function setLastTargetedRoll(chatdata, actorid, tokenid, updateOtherClients = false) {
  GURPS.lastTargetedRoll = { ...chatdata, actorid, tokenid };
  if (updateOtherClients) game.socket.emit("system.gurps", { type: "setLastTargetedRoll", chatdata, actorid, tokenid });
}

Hooks.once("ready", () =>
  game.socket.on("system.gurps", ({ chatdata, actorid, tokenid }) =>
    GURPS.setLastTargetedRoll(chatdata, actorid, tokenid, false),
  ),
);

const tokenOf = (actor) =>
  actor.token ??
  game.scenes.contents.flatMap((scene) => scene.tokens.contents).find((token) => token.actor === actor) ??
  null;

/** By key, in 0.18's spelling. */
function attacksOf({ system }, table) {
  if (!typed) return system[table] ?? {};
  const older = (each) => ({ ...each, name: each._displayName, parry: each.parryText, block: each.blockText });
  return { ...system[`${table}V2`].map((each) => ({ ...older(each), rof: each.rofText, rcl: each.recoilText })) };
}

const actionsOf = (token) => token?.flags.gurps?.tokenActions ?? {};

function saveActions(token, changes) {
  return token.update({ "flags.gurps.tokenActions": changes });
}

/** At the start of a turn, and whenever a maneuver is chosen. */
function resetActions(token) {
  const rows = Object.entries(attacksOf(token.actor, "melee")).filter(([, row]) => row.parry);
  const fresh = ({ name, mode }) => ({ name, mode, currentPenalty: 0, basePenalty: -4 });
  const currentParry = Object.fromEntries(rows.map(([key, row]) => [key, fresh(row)]));
  // Tests that give nobody a weapon count the writes to a token.
  if (rows.length) return saveActions(token, { totalBlocks: 0, totalParries: 0, currentParry });
}

Hooks.on("updateCombat", (combat, changed) => {
  if (game.user.isActiveGM && ("turn" in changed || "round" in changed) && combat.combatant?.token)
    resetActions(combat.combatant.token);
});

/** Stands for the token HUD's list of maneuvers. A maneuver stays until another is chosen. */
async function setManeuver(actor, name) {
  await actor.update({ "system.conditions.maneuver": name });
  await resetActions(tokenOf(actor));
}

function consumeAction(token, letter, key) {
  if (game.settings.get("gurps", "use-max-actions") === "Disable") return;
  const { totalBlocks = 0, totalParries = 0, currentParry = {} } = actionsOf(token);
  if (letter === "B") return saveActions(token, { totalBlocks: totalBlocks + 1 });
  if (letter !== "P" || !currentParry[key]) return;
  const { name, mode } = currentParry[key];
  const alike = Object.entries(currentParry).filter(([, row]) => name.includes(row.name) && mode.includes(row.mode));
  const penalties = alike.map(([each, row]) => [each, { currentPenalty: row.currentPenalty + row.basePenalty }]);
  return saveActions(token, { totalParries: totalParries + 1, currentParry: Object.fromEntries(penalties) });
}

/** What the Game Aid puts into the bucket unasked: statuses, All-Out Defense, and earlier parries with that mode. */
function addTagged(actor, token, letter, key) {
  const roll = DEFENSES[letter] ?? { M: "melee", R: "ranged" }[letter] ?? "spell";
  const defending = letter in DEFENSES && /^(aod_(?!double)|allout_defense)/.test(actor.system.conditions.maneuver);
  const tagged = {
    statuses: actor.targetOf(roll, 0),
    "to Defense Bonus": defending ? 2 : 0,
    "To Parry Penalty": letter === "P" ? actionsOf(token).currentParry?.[key]?.currentPenalty : 0,
  };
  for (const [desc, mod] of Object.entries(tagged)) if (mod) ModifierBucket.addModifier(mod, desc);
}

async function doRoll(actor, { letter, link, thing, level, row, key, shots }, event) {
  const token = tokenOf(actor);
  addTagged(actor, token, letter, key);
  const targetmods = ModifierBucket.applyMods();
  const finaltarget = targetmods.reduce((sum, { modint }) => sum + modint, level);
  const faces = (await new Roll("3d6").evaluate()).dice[0].results.map(({ result }) => result);
  const rtotal = faces[0] + faces[1] + faces[2];
  const margin = finaltarget - rtotal;
  const data = {
    ...{ chatthing: `[@${actor.id}@${link}]`, thing, origtarget: level, fromUser: game.user.id, targetmods },
    ...{ rtotal, rolls: faces.join(), finaltarget, margin, failure: rtotal >= 17 || margin < 0 },
    isCritSuccess: rtotal <= 4 || (rtotal <= 6 && margin >= 10),
    isCritFailure: rtotal === 18 || (rtotal === 17 && finaltarget <= 15) || (margin <= -10 && finaltarget > 0),
    isBlind: false, // whatever the keys and the chat's mode: only a link that starts with `!` sets it
  };
  if (margin > 0 && row?.rcl) data.rofrcl = Math.min(shots, 1 + Math.floor(margin / Number(row.rcl)));
  GURPS.setLastTargetedRoll(data, actor.id, token?.id, true);
  if (token) await consumeAction(token, letter, key);

  const mode = game.settings.get("core", modeSetting).replace("roll", "");
  const blind = event.ctrlKey || mode === "blind";
  const gms = game.users.filter(({ isGM }) => isGM).map(({ id }) => id);
  await ChatMessage.create({
    speaker: { actor: actor.id, token: token?.id, alias: token?.name ?? actor.name },
    content: Object.assign(document.createElement("p"), { textContent: `${thing}: ${rtotal} vs ${finaltarget}` })
      .outerHTML,
    rolls: [{ total: rtotal }],
    whisper: blind || mode === "gm" ? gms : event.shiftKey || mode === "self" ? [game.user.id] : [],
    blind,
  });
}

function* rollsOf(actor) {
  yield ["Dodge", { letter: "Dodge", link: "Dodge", thing: "Dodge", level: actor.system.currentdodge }];
  for (const { name, level } of Object.values(actor.system.spells ?? {}))
    yield [name, { letter: "Sp", link: `Sp:"${name}"`, thing: name, level }];
  for (const [table, letter] of Object.entries({ melee: "M", ranged: "R" })) {
    for (const [key, row] of Object.entries(attacksOf(actor, table))) {
      const thing = row.name.replace(/\[[^\]]*\]/g, "").trim();
      const name = row.mode ? `${thing} (${row.mode})` : thing;
      const quoted = name.includes('"') ? `'${name.replaceAll("'", "\\'")}'` : `"${name}"`;
      yield [name, { letter, link: `${letter}:${quoted}`, thing, level: row.level, row }];
      for (const [letter, score] of Object.entries({ P: row.parry, B: row.block })) {
        const level = Number.parseInt(score, 10);
        if (level) yield [`${DEFENSES[letter]} ${name}`, { letter, link: `${letter}:"${name}"`, thing, level, key }];
      }
    }
  }
}

/** One sheet at a time, with a box in place of the dialog that asks how many shots. It closes after a roll. */
function openSheet(actor) {
  document.querySelector("#sheet")?.remove();
  const sheet = Object.assign(document.createElement("div"), { id: "sheet" });
  sheet.style = "position: fixed; left: 0; bottom: 80px; z-index: 1000; background: var(--paper)";
  const shots = Object.assign(document.createElement("input"), { ariaLabel: "Shots" });
  for (const [label, roll] of rollsOf(actor)) {
    const button = Object.assign(document.createElement("button"), { textContent: label });
    button.onclick = async (event) => {
      await doRoll(actor, { ...roll, shots: Number(shots.value || roll.row?.rof || 1) }, event);
      sheet.remove();
    };
    sheet.append(button);
  }
  sheet.append(shots);
  document.body.append(sheet);
}

export const rolling = { ModifierBucket, setLastTargetedRoll };
Object.assign(standin, { openSheet, setManeuver });
