/**
 * Where the second of two attacks goes and what it is made with, if not as the first.
 * @import { Json } from "../../shared_js/protocol.js"
 * @import { Desk } from "../desk/types.js"
 * @typedef {{target?: string, location?: string, weapon?: string}} Aim what is left out is as for the first
 * @typedef {{id: string, label: string, attack: Json}} Weapon `attack` is as a legal move has it
 */

import { h } from "../../shared_js/dom.js";
import { redraw } from "../ui/redraw.js";
import { partsOf } from "./body.js";

/**
 * Whatever the rules list this fighter as attacking with, if its form allows two. Labels come from `shown` if they can.
 * @type {(desk: Desk, actor: string, shown: Desk["view"]["legal"]) => Weapon[]}
 */
export function secondWeapons({ game, view: { legal, fight } }, actor, shown) {
  const forms = game.moves?.forms?.filter(({ fields, twice }) => fields.some(({ id }) => id === twice)) ?? [];
  /** @type {Map<string, Weapon>} */
  const found = new Map();
  for (const { command, form, short, label } of [...shown, ...legal]) {
    const { target: _, ...attack } = command.attacks?.[0] ?? {};
    const id = JSON.stringify(attack);
    if (attack.weapon && (command.who ?? fight.acting) === actor && forms.some((each) => each.id === form))
      found.set(id, found.get(id) ?? { id, label: short ?? label, attack });
  }
  return [...found.values()];
}

/**
 * @param {Desk} desk
 * @param {{first: string, others: string[], weapons: Weapon[], aim: Aim, changed: (aim: Aim) => void}} attack `first`
 *   is the first's target
 */
export function secondAttack(desk, { first, others, weapons, aim, changed }) {
  const element = h("fieldset", { class: "kd-group" });
  /** @type {(label: string, same: string, options: {id?: unknown, label: string}[], value: string | undefined, pick: (id?: string) => Aim) => Element} */
  function select(label, same, options, value, pick) {
    const onchange = () => {
      aim = pick(input.value || undefined);
      changed(aim);
      draw();
    };
    const each = options.map(({ id, label }) => h("option", { value: id, selected: id === value }, label));
    const input = h("select", { "aria-label": label, onchange }, h("option", { value: "" }, same), each);
    return input;
  }
  function draw() {
    const names = others.map((id) => ({ id, label: desk.view.fight.fighters[id].name }));
    const parts = partsOf(desk, aim.target ?? first);
    const whom = select("Second target", "Same target", names, aim.target, (target) => ({
      target,
      weapon: aim.weapon,
    }));
    const where = select("Second part", "Same part", parts, aim.location, (location) => ({ ...aim, location }));
    const what = select("Second weapon", "Same weapon", weapons, aim.weapon, (weapon) => ({ ...aim, weapon }));
    redraw(element, h("legend", {}, "Second attack"), h("div", { class: "pair" }, whom, where, what));
  }
  draw();
  return element;
}
