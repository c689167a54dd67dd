/** Changing a fighter who is already here. @import { Desk } from "../desk/types.js" */

import { form, h, row, submit } from "../../shared_js/dom.js";
import { openDialog } from "../ui/dialog.js";
import { woundFields } from "./gauges.js";
import { changes, copiesInput, labelled, sideInput, watch } from "./inputs.js";
import { sheetForm } from "./sheet-form.js";

/** @type {(desk: Desk, who: string) => void} */
export function openEdit(desk, who) {
  const { name, combatant } = desk.view.fight.fighters[who];
  const sheet = sheetForm(desk, combatant);
  /** @type {(label: string, help: string, checked: boolean) => [HTMLInputElement, HTMLElement]} */
  const way = (label, help, checked) => {
    const radio = h("input", { type: "radio", name: "since", checked });
    return [radio, h("label", { class: "tick" }, radio, h("span", {}, label, " ", h("small", {}, help)))];
  };
  const [, fromNow] = way("From now on", "What has happened stands.", true);
  const [mistyped, allAlong] = way("It was mistyped", "Every roll since they joined is judged again.", false);
  const save = async () => {
    const changed = Object.entries(await sheet.checked());
    // Present wounds are never a correction: put in at the start, the log's blows would come off them again.
    const mended = changed.filter(([id]) => mistyped.checked && !woundFields(desk.game).includes(id));
    const edited = changed.filter((each) => !mended.includes(each));
    if (mended.length) await desk.correct(who, Object.fromEntries(mended));
    if (edited.length)
      await desk.play([{ kind: "edit", who, combatant: Object.fromEntries(edited) }], { label: `Edit ${name}` });
  };
  const since = h("fieldset", {}, h("legend", {}, "This change holds"), fromNow, allAlong);
  const content = (/** @type {() => void} */ close) =>
    form(() => save().then(close), sheet.element, since, row(submit("Save")));
  openDialog(`Edit ${name}`, content, { unsaved: watch(sheet.read) }).classList.add("roster-dialog");
}

/** @type {(desk: Desk, who: string) => void} */
export function openRename(desk, who) {
  const fighter = desk.view.fight.fighters[who];
  const name = h("input", { type: "text", value: fighter.name, required: true, autocomplete: "off" });
  const side = sideInput(desk, fighter.side);
  const read = () => ({ name: name.value.trim(), side: side.read() });
  const first = read();
  const save = async () => {
    const changed = changes(first, read());
    if (Object.keys(changed).length)
      await desk.play([{ kind: "edit", who, ...changed }], { label: `Rename ${fighter.name} to ${read().name}` });
  };
  const content = (/** @type {() => void} */ close) =>
    form(() => save().then(close), labelled("Name", name), side.element, row(submit("Save")));
  openDialog(`Name and side of ${fighter.name}`, content, { unsaved: watch(read) });
  name.select();
}

/** @type {(desk: Desk, who: string, onCopied: () => void) => void} */
export function openCopy(desk, who, onCopied) {
  const { name, side, combatant } = desk.view.fight.fighters[who];
  const copies = copiesInput();
  const copy = async () => {
    const { unhurt } = await desk.call("character.show", { ruleset: desk.game.id, combatant });
    const unnumbered = name.replace(/ \d\d?$/, "");
    const join = { kind: "join", side, copies: copies.valueAsNumber, combatant: { ...unhurt, name: unnumbered } };
    await desk.play([join], { label: `Copy ${name}` });
  };
  const note = h("small", {}, "Copies come unhurt, and on the same side.");
  openDialog(`Copy ${name}`, (close) =>
    form(() => copy().then(close).then(onCopied), labelled("How many", copies), note, row(submit("Add copies"))),
  );
}
