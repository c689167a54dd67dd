/**
 * Where the second of two attacks goes, if not with the first.
 * @import { Desk } from "../desk/types.js"
 * @typedef {{target?: string, location?: string}} Aim what is left out is as for the first
 */

import { h } from "../../shared_js/dom.js";
import { redraw } from "../ui/redraw.js";
import { partsOf } from "./body.js";

/**
 * @param {Desk} desk
 * @param {{first: string, others: string[], aim: Aim, changed: (aim: Aim) => void}} attack `first` is the first's target
 */
export function secondAttack(desk, { first, others, aim, changed }) {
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
    const whom = select("Second target", "Same target", names, aim.target, (target) => ({ target }));
    const where = select("Second part", "Same part", parts, aim.location, (location) => ({ ...aim, location }));
    redraw(element, h("legend", {}, "Second attack"), h("div", { class: "pair" }, whom, where));
  }
  draw();
  return element;
}
