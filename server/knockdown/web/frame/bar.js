/** The bottom bar. @import { Desk } from "../desk/types.js" */

import { button, h } from "../../shared_js/dom.js";
import { attempt } from "../ui/notices.js";
import { redraw } from "../ui/redraw.js";

/** @type {(desk: Desk) => Element} */
export function bar(desk) {
  const [latest, controls] = [h("p", { id: "latest", role: "status" }), h("div", { class: "controls" })];
  desk.subscribe((view) => {
    const onward = view.legal.find(({ command }) => ["next", "start"].includes(command.kind));
    latest.textContent = view.line;
    redraw(
      controls,
      button("Undo", () => attempt(desk.undo), { disabled: !view.undo }),
      button("Redo", () => attempt(desk.redo), { disabled: !view.redo }),
      onward && button(onward.label, () => attempt(() => desk.play([onward.command])), { class: "kd-primary" }),
    );
  });
  return h("div", { class: "bar" }, latest, controls);
}
