/**
 * The Game Aid's statuses, and what it does with them unasked.
 * @import { Mechanic } from "../shared/protocol.js"
 * @import { Host } from "./host.js"
 */

import { combatantsOf } from "../foundry.js";
import { hostSetting } from "../settings.js";

/** Where the Game Aid's setting keeps the tags for each kind of roll. @type {Record<string, string>} */
const TAG_SETTINGS = {
  st: "allSTRolls",
  dx: "allDXRolls",
  iq: "allIQRolls",
  skill: "allSkillRolls",
  spell: "allSpellRolls",
  attack: "allAttackRolls",
  melee: "allMeleeRolls",
  defense: "allDefenseRolls",
  dodge: "allDODGERolls",
};
/** A status cannot stop a roll in the Game Aid. This shows with its reason before the roll, and the GM can waive it. */
const FORBIDDEN = -99;
const ADD_MODE = 2;

/**
 * A line for the Game Aid's modifier bucket, which cannot halve. Only its own statuses need that.
 * @param {Mechanic} mechanic
 */
function changesFor({ rolls, text, modifier = 0, forbidden }) {
  const names = hostSetting("gurps", "use-tagged-modifiers") ?? {};
  // One tag for each kind, and none twice: 0.18 counts a line once for every tag that fits.
  const tags = new Set(rolls.flatMap((kind) => names[TAG_SETTINGS[kind]]?.split(",")[0].trim().toLowerCase() || []));
  const amount = forbidden ? FORBIDDEN : modifier;
  if (!amount || !tags.size) return [];
  const value = `${amount > 0 ? "+" : ""}${amount} ${text} #${[...tags].join(" #")} @combatmod`;
  const adding = game.release.generation >= 14 ? { type: "add" } : { mode: ADD_MODE };
  return [{ key: "system.conditions.self.modifiers", value, ...adding }];
}

/** @type {Pick<Host, "statusIds" | "bare" | "needs" | "icons" | "exclusive" | "sweeps" | "automates" | "isEcho" | "mechanics">} */
export const statuses = {
  statusIds: {
    stunned: "stun",
    mentally_stunned: "mentalstun",
    bleeding: "bleed",
    tired: "exhausted",
    kneeling: "kneel",
    crouching: "crouch",
    sitting: "sit",
    crawling: "crawl",
    grappled: "grapple",
    on_fire: "burn",
    poisoned: "poison",
  },
  // Its pains, nausea and the like have our conditions' ids, and penalties of their own.
  bare: ["burn", "agony"],
  icons: {
    unconscious: "unconscious",
    mortally_wounded: "degen",
    apparently_dead: "bones",
    regrowing: "regen",
    regenerating: "upgrade",
    berserk: "fire",
    collapsed: "sleep",
    heart_attack: "hazard",
    one_eye_blind: "eye",
    shock: "lightning",
    ablaze: "explosion",
    festering: "biohazard",
    dazed: "daze",
    paralyzed: "paralysis",
  },
  needs: [
    "prone",
    "stun",
    "mentalstun",
    "reeling",
    "exhausted",
    "bleed",
    "dead",
    "shock1",
    "shock2",
    "shock3",
    "shock4",
  ],
  exclusive: ["prone", "kneel", "crouch", "sit", "crawl"],
  // The Game Aid never takes off a shock that its own button put on.
  sweeps: ["turn_end", "combat_end", "time"],

  mechanics: (mechanics) => ({ changes: mechanics.flatMap(changesFor) }),

  automates(condition) {
    // 1.0 has the setting too, but watches a field that it never writes.
    const working = hostSetting("gurps", "automatic-onethird") && game.system.version.startsWith("0.");
    return working && (condition === "reeling" || condition === "tired") ? "keeps" : null;
  },

  isEcho(actor, status) {
    // The dialog's shock button files the shock under this round, and switches it on in the next.
    return combatantsOf(actor).some(({ token, parent }) => {
      const rounds = /** @type {any} */ (token)?.flags.gurps?.tokenActions?.lastManeuvers;
      return rounds?.[(parent?.round ?? 0) - 1]?.nextTurnEffects?.includes(status);
    });
  },
};
