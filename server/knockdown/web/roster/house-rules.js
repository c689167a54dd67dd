/** The game's optional rules. @import { Desk } from "../desk/types.js" */

import { form, row, submit } from "../../shared_js/dom.js";
import { fieldSet } from "../../shared_js/fields.js";
import { openDialog } from "../ui/dialog.js";
import { t } from "../ui/words.js";
import { changes, watch } from "./inputs.js";

/** @param {Desk} desk */
export function openHouseRules(desk) {
  const rules = fieldSet(desk.game.options, desk.view.fight.options ?? {}, t);
  rules.element.classList.add("kd-list");
  const [first, unsaved] = [rules.read(), watch(rules.read)];
  // Only what was changed here, so that what another tab has changed meanwhile stands.
  const save = async () => unsaved() && desk.play([], { options: changes(first, rules.read()) });
  const content = (/** @type {() => void} */ close) =>
    form(() => save().then(close), rules.element, row(submit("Save")));
  openDialog("House rules", content, { unsaved }).classList.add("roster-dialog");
}
