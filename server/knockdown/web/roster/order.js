/** The order of turns, set by hand. @import { Desk } from "../desk/types.js" */

import { button, form, h, row, submit } from "../../shared_js/dom.js";
import { openDialog } from "../ui/dialog.js";
import { redraw } from "../ui/redraw.js";
import { select, watch } from "./inputs.js";

/** @param {Desk} desk */
export function openOrder(desk) {
  const { fighters, round } = desk.view.fight;
  const order = [...desk.view.fight.order];
  const list = h("ol", { class: "order" });
  /** @type {(from: number, to: number) => void} */
  const move = (from, to) => {
    if (to < 0 || to >= order.length) return;
    order.splice(to, 0, ...order.splice(from, 1));
    draw();
  };
  /** @type {(who: string, at: number) => HTMLElement} */
  const line = (who, at) => {
    const { name } = fighters[who];
    const places = order.map((_, each) => /** @type {[string, string]} */ ([String(each), String(each + 1)]));
    const place = select(places, String(at), (to) => move(at, Number(to)));
    place.ariaLabel = `Place of ${name}`;
    /** @type {(arrow: string, way: string, to: number) => HTMLElement} */
    const step = (arrow, way, to) =>
      button(arrow, () => move(at, to), {
        "aria-label": `${name} ${way}`,
        "aria-disabled": String(!(to in order)),
        "data-repeats": true,
      });
    return h(
      "li",
      { "data-key": who },
      place,
      h("span", {}, name),
      step("↑", "earlier", at - 1),
      step("↓", "later", at + 1),
    );
  };
  const draw = () => redraw(list, order.map(line));
  draw();
  const unsaved = watch(() => order);
  const save = async () => {
    // Someone may have joined or left meanwhile, from another tab or phone.
    const now = desk.view.fight.order;
    const whole = [...new Set([...order.filter((who) => now.includes(who)), ...now])];
    if (unsaved()) await desk.play([{ kind: "reorder", order: whole }], { label: "A new order of turns" });
  };
  const note = round ? "Nobody gains or loses a turn by it." : "An order set now takes the place of initiative.";
  const content = (/** @type {() => void} */ close) =>
    form(() => save().then(close), h("small", {}, note), list, row(submit("Save")));
  openDialog("Order of turns", content, { unsaved }).classList.add("roster-dialog");
}
