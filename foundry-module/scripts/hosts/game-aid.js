/**
 * The GURPS Game Aid: 0.18, which stores current HP, and 1.0, which stores the damage taken.
 * @import { GameEvent, Json } from "../shared/protocol.js"
 * @import { Happening, Host, Pools } from "./host.js"
 */

import { t } from "../foundry.js";
import { description } from "../service.js";
import { hostSetting, runsAttacks } from "../settings.js";
import { arms, defending, readDefenses } from "./game-aid-defenses.js";
import { blowsFromDialog, isWrapped, wrapDialog } from "./game-aid-dialog.js";
import { checkRolls, readsSheetRolls, watchRolls } from "./game-aid-rolls.js";
import { readSheet } from "./game-aid-sheet.js";
import { statuses } from "./game-aid-statuses.js";
import { systemOf, whole } from "./host.js";

const POOLS = { hp: "HP", fp: "FP" };

/** @param {Json} pool */
const storesDamage = (pool) => "damage" in pool;

const isFought = () => runsAttacks() && readsSheetRolls(description);

/** @type {Host} */
export const gameAid = {
  ruleset: "gurps",
  ...statuses,
  amendable: ["location", "injury", "critical", "weakness"],
  setup: wrapDialog,
  watchRolls,
  checkRolls,
  defending,
  arms,
  combatant: (actor, pools) => ({ ...readSheet(actor), ...(isFought() && readDefenses(actor)), ...pools }),
  // So that the prompt's Dodge is the sheet's: the two versions halve it at different points.
  options: () => (isFought() && !game.system.version.startsWith("0.") ? { dodge_halving: "after_encumbrance" } : {}),
  poolsOf: (_, { hp, fp }) => ({ hp, fp }),
  // Every spell and every rest moves FP.
  isRoutine: ({ kind, fp, amount }) => kind === "fatigue" || (kind === "heal" && Boolean(fp) && !amount),
  check: () => [
    { ok: isWrapped(), text: t(isWrapped() ? "gameAid.captured" : "gameAid.notCaptured") },
    ...(hostSetting("gurps", "use-tagged-modifiers")?.autoAdd === false
      ? [{ ok: false, text: t("gameAid.untagged") }]
      : []),
  ],

  unsupported: (actor) => ((whole(systemOf(actor).HP?.max) ?? 0) > 0 ? null : t("gameAid.noHp")),

  pools(actor) {
    const { HP, FP } = systemOf(actor);
    return { hp: whole(HP.value) ?? 0, ...((whole(FP?.max) ?? 0) > 0 && { fp: whole(FP.value) ?? 0 }) };
  },

  full(actor) {
    const { HP, FP } = systemOf(actor);
    return { hp: whole(HP.max) ?? 0, fp: whole(FP?.max) ?? 0 };
  },

  update(actor, pools) {
    const entries = Object.entries(pools).map(([name, value]) => {
      const key = POOLS[/** @type {"hp" | "fp"} */ (name)];
      const pool = systemOf(actor)[key];
      return storesDamage(pool) ? [`system.${key}.damage`, pool.max - value] : [`system.${key}.value`, value];
    });
    return Object.fromEntries(entries);
  },

  read(actor, changed) {
    if (!changed.system?.HP && !changed.system?.FP) return null;
    const before = this.pools(actor);
    const after = { ...before };
    let resync = "lastImport" in changed.system;
    for (const [name, key] of Object.entries(POOLS)) {
      const [pool, change] = [systemOf(actor)[key], changed.system[key]];
      if (!change || !(name in before)) continue;
      const max = whole(change.max) ?? whole(pool.max) ?? 0;
      // Only an import writes the whole pool, its minimum included.
      resync ||= "min" in change || max !== whole(pool.max);
      after[name] = storesDamage(pool)
        ? max - (whole(change.damage) ?? pool.damage)
        : (whole(change.value) ?? before[name]);
    }
    if (resync) return { after, happening: { events: [], resync: true } };
    return after.hp === before.hp && after.fp === before.fp
      ? null
      : { after, happening: happening(actor, before, after) };
  },

  amend(event, changes, fixed) {
    const { injury, ...others } = changes;
    /** @type {GameEvent} */
    const amended = { ...event, ...others };
    const moved = "location" in changes;
    // The armor was the old location's. The sheet has the new one's.
    if (moved) amended.dr = amended.flexible = amended.location_hint = amended.lost = undefined;
    if (injury != null) return { ...amended, injury, lost: undefined };
    const outdated = !fixed && (moved || "critical" in changes) && (event.type || event.wounding != null);
    if ((injury === null || outdated) && event.damage != null) amended.injury = amended.lost = undefined;
    return amended;
  },
};

/**
 * @param {Actor} actor
 * @param {Pools} before
 * @param {Pools} after
 * @returns {Happening}
 */
function happening(actor, before, after) {
  const [lost, spent] = [before.hp - after.hp, (before.fp ?? 0) - (after.fp ?? 0)];
  const found = blowsFromDialog(actor, lost);
  /** @type {GameEvent[]} */
  const rest = [];
  if (spent > 0) rest.push({ kind: "fatigue", amount: spent });
  if (lost < 0 || spent < 0) rest.push({ kind: "heal", amount: Math.max(0, -lost), fp: Math.max(0, -spent) });
  return { ...found, events: [...found.events, ...rest] };
}
