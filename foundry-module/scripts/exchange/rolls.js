/**
 * What becomes of an attack or a defense that is rolled on a sheet. It runs on the roller's own client.
 * @import { AttackRoll, DefenseRoll, SheetRoll } from "../hosts/host.js"
 * @import { Hit } from "../stored.js"
 */

import { entriesOf } from "../flags.js";
import { guarded, isHidden, nameOf, notify, t } from "../foundry.js";
import { host } from "../hosts/host.js";
import { enqueue } from "../queue.js";
import { runsAttacks } from "../settings.js";
import { attackIn, awaitsDefense, weaponIn } from "./attack.js";
import { hitsThatMayBeOn, keptFor } from "./early-defense.js";
import { letters, post, postHit, postOrder } from "./outbox.js";

export function watchRolls() {
  /** @type {<Roll extends SheetRoll>(take: (roll: Roll) => unknown) => (roll: Roll) => void} */
  const heard = (take) => guarded((roll) => runsAttacks() && roll.actor.isOwner && !roll.actor.pack && take(roll));
  host.watchRolls?.({ attack: heard(attacked), defense: heard(defended) });
}

/** @param {SheetRoll & AttackRoll} roll */
function attacked({ actor, token, secrecy, targets, outcome, event, assumed }) {
  if (!event) return;
  const hush = { quiet: Boolean(secrecy), blind: secrecy === "blind" ? [actor.uuid] : undefined };
  if (outcome === "critical_miss") return enqueue(actor, { events: [event], ...hush });
  const attack = {
    from: actor.uuid,
    name: (!actor.hasPlayerOwner && token?.name) || nameOf(actor),
    weapon: weaponIn(event),
    unseen: token?.hidden || isHidden(actor),
    assumed,
  };
  const hit = { id: foundry.utils.randomID(), events: [{ ...event, attacker: actor.uuid }], attack, ...hush };
  // A token is often still its own target from something else, such as first aid.
  const others = targets.flatMap((target) => (target.actor && target.actor.uuid !== actor.uuid ? target.actor : []));
  const among = [...new Set(others.map(({ uuid }) => uuid))];
  return among.length === 1 ? postHit(actor, hit, others[0]) : post(actor, { hit, among });
}

/**
 * It answers the oldest attack that has no defense yet, even one that is still on its way.
 * @param {SheetRoll & DefenseRoll} roll
 */
function defended({ actor, secrecy, choice, dice, before }) {
  const coming = letters().filter(({ to }) => to === actor.uuid);
  const answered = coming.flatMap(({ order }) => (order?.type === "defend" ? [order.entry] : []));
  const attacks = [...entriesOf(actor), ...coming.flatMap(({ hit }) => hit ?? [])];
  const first = attacks.find((each) => awaitsDefense(each) && !answered.includes(each.id));
  if (first) return postOrder(actor, actor.uuid, "defend", first.id, { choice, dice, secrecy });
  // Whoever has just defended may be rolling that again, and cannot be answering an attack that is kept from them.
  const hasDefended = attacks.some(attackIn);
  const hits = hitsThatMayBeOn(actor).filter((hit) => !(hasDefended && isSecret(hit)));
  const isKept = hits.length > keptFor(actor, hits).length;
  if (hasDefended || !hits.every(isSecret)) {
    notify(isKept ? "info" : "warn", t(isKept ? "defense.kept" : "defense.unused", { name: nameOf(actor) }));
  }
  if (isKept) return post(actor, { defense: { against: hits.map(({ id }) => id), choice, dice, secrecy, before } });
}

/** @param {Hit} hit */
const isSecret = ({ quiet, attack }) => Boolean(quiet || attack.unseen);
