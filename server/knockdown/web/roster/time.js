/** Time passes for everyone. @import { Desk } from "../desk/types.js" */

import { button, form, h, row, submit } from "../../shared_js/dom.js";
import { openDialog } from "../ui/dialog.js";
import { labelled, select } from "./inputs.js";

/** @type {Record<string, number>} */
const SECONDS = { minutes: 60, hours: 3600, days: 24 * 3600 };

/** @param {Desk} desk */
export function openTime(desk) {
  const amount = h("input", { type: "number", min: 0.1, step: "any", value: 10, required: true });
  const units = Object.keys(SECONDS).map((name) => /** @type {[string, string]} */ ([name, name]));
  const unit = select(units, "minutes");
  const rest = h("input", { type: "checkbox" });
  const outcome = h("div", { class: "kd-stack", role: "status" });
  /** @param {() => void} close */
  const pass = async (close) => {
    const event = { kind: "time", seconds: Math.round(amount.valueAsNumber * SECONDS[unit.value]), rest: rest.checked };
    const label = `${rest.checked ? "Rest" : "Wait"} ${amount.value} ${unit.value}`;
    if ((await desk.play([{ kind: "apply", events: [event] }], { label })) !== "done") return close();
    const done = button("Done", close);
    outcome.replaceChildren(h("p", {}, desk.view.line), done);
    done.focus();
  };
  openDialog("Time passes", (close) => [
    form(
      () => pass(close),
      h("div", { class: "kd-fields" }, labelled("How long", amount), labelled("Unit", unit)),
      h("label", { class: "tick" }, rest, "Resting, so that they recover"),
      row(submit("Let it pass")),
    ),
    outcome,
  ]);
}
