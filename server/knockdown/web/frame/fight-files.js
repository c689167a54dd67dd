/**
 * The fight as a file.
 * @import { Desk } from "../desk/types.js"
 * @import { Page } from "../main.js"
 */

import { Unreachable } from "../../shared_js/client.js";
import { plainError } from "../../shared_js/plain.js";
import { LocalDesk } from "../desk/local.js";
import { whyAway } from "../desk/rules.js";
import { openSaved, textOf } from "../desk/saved.js";
import { addFiles } from "../roster/index.js";
import { confirmed } from "../ui/dialog.js";
import { download } from "../ui/files.js";
import { attempt, tell } from "../ui/notices.js";

const MOST_BYTES = 128 * 1024 * 1024;

/** @param {Desk} desk */
export async function exportFight(desk) {
  download(`knockdown-${desk.game.id}-fight.json`, await desk.export());
  if (desk.pending.length || desk.view.ask) tell("The file lacks the moves that are still waiting.");
}

/**
 * Nothing changes, not even the game, until the file has been read whole and the GM has agreed.
 * @type {(file: File, desk: Desk, page: Page) => Promise<void>}
 */
export async function importFight(file, desk, { rules, sitAt }) {
  let opened;
  try {
    if (file.size > MOST_BYTES) throw new Error("That is too large to be a saved fight.");
    opened = await openSaved(rules, await textOf(file));
  } catch (error) {
    const why = error instanceof Unreachable ? whyAway(rules) : plainError(error);
    throw new Error(`${file.name} was not imported. ${why}`);
  }
  const game = opened.fight.ruleset;
  const target = desk instanceof LocalDesk && desk.ruleset === game ? desk : new LocalDesk(rules, game);
  await target.ready;
  const isEmpty = !target.view.entries && !target.pending.length;
  const detail = `${file.name} takes its place. To keep it, cancel and export it first.`;
  const agreed = isEmpty || (await confirmed(`Replace the ${target.game.label} fight?`, "Replace", { detail }));
  if (agreed) await target.replace({ ...opened, line: `Imported ${file.name}.` });
  if (target === desk) return;
  if (agreed) sitAt(target);
  else target.close();
}

/**
 * A file that is dropped or pasted anywhere is a saved fight, or else characters.
 * @type {(desk: Desk, page: Page) => void}
 */
export function takeDroppedFiles(desk, page) {
  /** @param {File[]} files */
  const take = async (files) => {
    const characters = [];
    for (const file of files) {
      const isFight = file.size <= MOST_BYTES && /"knockdown"\s*:\s*"fight"/.test(await textOf(file));
      if (!isFight) characters.push(file);
      else if (desk instanceof LocalDesk) await importFight(file, desk, page);
      else throw new Error(`${file.name} is a saved fight, which cannot be imported into a shared table.`);
    }
    if (characters.length) await addFiles(desk, characters);
  };
  /** @param {DragEvent} event */
  const onDrop = (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (!files.length || event.defaultPrevented) return;
    event.preventDefault();
    attempt(() => take(files));
  };
  /** @param {ClipboardEvent} event */
  const onPaste = ({ target, clipboardData }) => {
    const text = clipboardData?.getData("text") ?? "";
    const isTyping = target instanceof Element && target.closest("input, textarea, dialog");
    if (!isTyping && /^\s*[{<]/.test(text)) attempt(() => take([new File([text], "Pasted text")]));
  };
  const { signal } = desk;
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  addEventListener("drop", onDrop, { signal });
  addEventListener("paste", onPaste, { signal });
}
