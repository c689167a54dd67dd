/**
 * Adding fighters: by hand, from character files, or from the samples. A player brings a character the same way.
 * @import { Json } from "../../shared_js/protocol.js"
 * @import { Desk } from "../desk/types.js"
 * @import { Found } from "./files.js"
 * @typedef {{combatant: Json, copies: number}} Chosen
 * @typedef {{element: HTMLElement, chosen: () => Chosen[] | Promise<Chosen[]>}} Source
 */

import { button, form, h, row, submit } from "../../shared_js/dom.js";
import { plainError } from "../../shared_js/plain.js";
import { lines } from "../../shared_js/working.js";
import { openDialog } from "../ui/dialog.js";
import { fileButton } from "../ui/files.js";
import { charactersIn } from "./files.js";
import { copiesInput, labelled, sideInput, watch } from "./inputs.js";
import { sheetForm } from "./sheet-form.js";

/** More warnings than this are folded away. */
const FEW_WARNINGS = 3;
/** Takes files that are dropped while the dialog is open. @type {((files: File[]) => Promise<void>) | null} */
let takeFiles = null;

/** @type {(desk: Desk, files: Iterable<File>) => Promise<void>} */
export async function addFiles(desk, files) {
  if (!takeFiles) openAddFighter(desk);
  await takeFiles?.([...files]);
}

/** @param {Desk} desk */
export function openAddFighter(desk) {
  const isGm = desk.view.role === "gm";
  const [typed, copies] = [sheetForm(desk, null), copiesInput()];
  const [fromFiles, samples] = [picker(isGm), picker(isGm)];
  const side = sideInput(desk, isGm && desk.view.fight.order.length ? "foes" : "heroes");
  const howMany = labelled("How many", copies);
  /** @param {File} file */
  const take = async (file) => {
    const found = await charactersIn(desk, file);
    fromFiles.offer(found, found.length === 1);
  };
  const hint = desk.game.traits.length ? "From GCS, GCA or Foundry's Game Aid" : "In Knockdown's own JSON";
  fromFiles.element.prepend(
    row(fileButton("Choose files", take)),
    h("small", {}, `${hint}. Files can also be dropped or pasted on the page.`),
  );
  desk.call("character.samples", { ruleset: desk.game.id }).then(
    ({ characters }) => samples.offer(characters.map(sample), false),
    (error) => samples.offer([{ name: "The samples", problem: plainError(error) }], false),
  );
  /** @type {Record<string, Source>} */
  const sources = {
    "By hand": {
      element: typed.element,
      chosen: async () => [{ combatant: await typed.checked(), copies: copies.valueAsNumber }],
    },
    "From files": fromFiles,
    Samples: samples,
  };
  const shown = h("div");
  const tabs = Object.keys(sources).map((name) => button(name, () => show(name), { "data-repeats": true }));
  let source = sources["By hand"];
  /** @param {string} name */
  function show(name) {
    source = sources[name];
    shown.replaceChildren(source.element);
    howMany.hidden = copies.disabled = !isGm || name !== "By hand";
    for (const tab of tabs) tab.ariaPressed = String(tab.textContent === name);
  }
  show(isGm ? "By hand" : "From files");
  takeFiles = async (files) => {
    show("From files");
    for (const file of files) await take(file);
  };

  const isTypedIn = watch(typed.read);
  const unsaved = () => isTypedIn() || fromFiles.chosen().length > 0;
  /** @param {() => void} close */
  const add = async (close) => {
    const chosen = await source.chosen();
    if (!chosen.length) throw new Error("Choose at least one character.");
    const joins = chosen.map((each) => ({ kind: "join", side: side.read(), ...each }));
    await desk.play(joins, { label: `Add ${chosen.map(({ combatant }) => combatant.name ?? "a fighter").join(", ")}` });
    close();
  };
  const content = (/** @type {() => void} */ close) => [
    h("div", { class: "kd-row sources" }, tabs),
    // The side comes first: under a long list it would be passed over, and Add is always in reach.
    form(() => add(close), h("div", { class: "kd-fields" }, side.element, howMany), shown, row(submit("Add"))),
  ];
  const onClose = () => {
    takeFiles = null;
  };
  openDialog("Add a fighter", content, { unsaved, onClose }).classList.add("roster-dialog", "steady");
}

/** @type {(combatant: Json) => Found} */
const sample = (combatant) => ({ name: combatant.name, combatant });

/**
 * Characters to tick, each with what was assumed or passed over in reading it.
 * @param {boolean} allowsCopies
 */
function picker(allowsCopies) {
  /** @type {(() => Chosen[])[]} */
  const readers = [];
  const list = h("ul", { class: "picker", "aria-live": "polite" });
  /** @type {(found: Found, checked: boolean) => HTMLElement} */
  const line = ({ name, combatant, warnings = [], problem }, checked) => {
    if (!combatant) return h("li", {}, h("p", { class: "kd-problem" }, h("b", {}, name), ` is left out. ${problem}`));
    const [tick, copies] = [h("input", { type: "checkbox", checked }), copiesInput()];
    copies.ariaLabel = `How many of ${name}`;
    copies.oninput = () => Object.assign(tick, { checked: true });
    readers.push(() => (tick.checked ? [{ combatant, copies: copies.valueAsNumber }] : []));
    const arms = [...new Set(combatant.weapons?.map((/** @type {Json} */ each) => each.name))].join(", ");
    const label = h("label", { class: "tick" }, tick, h("span", {}, h("b", {}, name), " ", h("small", {}, arms)));
    const notes = lines(warnings, "warnings");
    const folded = warnings.length > FEW_WARNINGS && h("summary", {}, `${warnings.length} things to check`);
    return h("li", {}, label, allowsCopies && copies, folded ? h("details", {}, folded, notes) : notes);
  };
  return {
    element: h("div", { class: "kd-stack" }, list),
    /** @type {(found: Found[], checked: boolean) => void} */
    offer: (found, checked) => list.append(...found.map((each) => line(each, checked))),
    chosen: () => readers.flatMap((read) => read()),
  };
}
