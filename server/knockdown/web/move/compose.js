/**
 * Puts what was chosen into a legal move's command, as the move's form says.
 * @import { Json, MoveForm } from "../../shared_js/protocol.js"
 * @import { Command, Legal } from "../desk/types.js"
 * @import { Aim, Weapon } from "./second.js"
 */

/** @param {Legal} move @returns {string | undefined} */
export const targetOf = ({ command }) => (command.attacks?.[0] ?? command).target;

/**
 * @param {Legal} move
 * @param {MoveForm | undefined} form
 * @param {{target?: string, location: string, values: Json, second: Aim}} chosen
 * @param {Weapon[]} weapons that the second attack may name
 * @returns {Command}
 */
export function compose(move, form, { target, location, values, second }, weapons) {
  const { fields = [], turn_fields = [], twice = "" } = form ?? {};
  const filled = (/** @type {typeof fields} */ some) =>
    Object.fromEntries(some.filter(({ id }) => id in values).map(({ id }) => [id, values[id]]));
  const added = filled(fields.filter(({ id }) => id !== twice));
  if (form?.location && location) added[form.location] = location;
  if (move.targets && target) added.target = target;
  // What the move came with, such as a distance, holds only for its own targets.
  const isElsewhere = target && move.targets && !move.targets.includes(target);
  const stale = fields.map(({ id, instead_of }) => (id in values ? instead_of : isElsewhere && id));
  /** @param {Json} entry */
  const merged = (entry) => ({
    ...Object.fromEntries(Object.entries(entry).filter(([id]) => !stale.includes(id))),
    ...added,
  });
  const command = { ...move.command, ...filled(turn_fields) };
  if (!command.attacks) return { ...merged(command), kind: command.kind };
  const [first, ...rest] = command.attacks.map(merged);
  const leading =
    values[twice] && fields.some(({ id }) => id === twice) ? Array(2).fill({ ...first, [twice]: true }) : [first];
  const attacks = [...leading, ...rest];
  if (attacks.length > 1) {
    const other = weapons.find(({ id }) => id === second.weapon);
    const { weapon: _, mode: __, ...unarmed } = attacks[1];
    attacks[1] = turned(other ? { ...unarmed, ...other.attack } : attacks[1], second, form);
  }
  return { ...command, attacks };
}

/** @type {(attack: Json, aim: Aim, form?: MoveForm) => Json} */
function turned(attack, { target = attack.target, location }, form) {
  const { distance: _, ...anywhere } = attack; // the yards were told for the first target
  return {
    ...(target === attack.target ? attack : anywhere),
    target,
    ...(form?.location && location && { [form.location]: location }),
  };
}
