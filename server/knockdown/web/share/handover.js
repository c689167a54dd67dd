/**
 * From a fight on this device to a table, and back.
 * @import { Json } from "../../shared_js/protocol.js"
 * @import { LocalDesk } from "../desk/local.js"
 * @import { Move } from "../desk/record.js"
 * @import { SharedDesk } from "../desk/shared.js"
 * @import { View } from "../desk/types.js"
 */

import { Unreachable } from "../../shared_js/client.js";
import { diceSetting, forgetDice, keepDice } from "../desk/dice.js";
import { letter, postOf } from "../desk/post.js";
import { storeOf } from "../desk/record.js";
import { keepSetting } from "../desk/settings.js";
import { confirmed } from "../ui/dialog.js";
import { download } from "../ui/files.js";
import { host, leave, ownSeat } from "./seat.js";

const PART_BYTES = 256 * 1024;
const NO_SERVICE =
  "Sharing needs the service, which is not answering. Run “knockdown serve --lan”, and open the page that it names.";

/** @type {(bytes: Uint8Array) => string} */
const base64Of = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** @type {(desk: LocalDesk, log: string) => Promise<string>} */
async function upload(desk, log) {
  const bytes = new TextEncoder().encode(log);
  let id;
  for (let part = 0; part * PART_BYTES < bytes.length; part++) {
    const base64 = base64Of(bytes.subarray(part * PART_BYTES, (part + 1) * PART_BYTES));
    id = (await desk.call("table.upload", { base64, part, upload: id })).upload;
  }
  return id;
}

/** With its seed and its answers so far, a waiting move comes to the same ask at the table. @type {(move: Move, view: View) => Json} */
function carried({ method, params: { key, ...params }, label, seed, turn, progress }, view) {
  const sent = ["log.undo", "log.redo"].includes(method) ? {} : { ...params, roll: key, given: progress.given, seed };
  return { ...letter(method.replace("log.", "table."), sent, label, view), turn, follows: true, seen: 0 };
}

/** @type {(from: string, to: string) => void} */
function copyDice(from, to) {
  forgetDice(to);
  for (const [who, dice] of Object.entries(diceSetting(from).fighters)) keepDice(to, dice, who);
}

/** The fight also stays in this browser as it is, until the table's comes back. @param {LocalDesk} desk */
export async function startSharing(desk) {
  const [outbox, log] = [desk.outbox, await desk.export()];
  let seat;
  try {
    seat = await desk.call("table.open", { upload: await upload(desk, log) });
  } catch (error) {
    throw error instanceof Unreachable ? new Error(NO_SERVICE) : error;
  }
  const store = postOf(seat);
  await store.update((post) => void Object.assign(post, { outbox: outbox.map((move) => carried(move, desk.view)) }));
  if (outbox.length && store.trouble) {
    await desk.call("table.close", seat);
    throw new Error("This browser cannot store the move that is under way. Finish or cancel it, then share.");
  }
  copyDice(desk.ruleset, seat.table);
  host(seat);
}

/**
 * Puts the table's fight in the place of the one that was shared. The rules read it when the page next opens.
 * @type {(desk: SharedDesk, log: string) => Promise<boolean>} false if this browser cannot keep it
 */
async function bringBack({ game, view: { fight, legal, undo, redo }, seat }, log) {
  const store = storeOf(game.id);
  const shown = { fight, legal, undo, redo, line: "Sharing has stopped. The fight is on this device again." };
  await store.update((kept) => {
    Object.assign(kept, {
      log,
      shown,
      game,
      revision: kept.revision + 1,
      shelf: [],
      outbox: [],
      recent: [],
      refused: [],
    });
  });
  copyDice(seat.table, game.id);
  keepSetting("game", game.id);
  return !store.trouble;
}

/** The table is deleted only once its fight is safe elsewhere, and only if nobody has moved since. @param {SharedDesk} desk */
export async function stopSharing(desk) {
  if (desk.view.asking || desk.pending.length) throw new Error("A move is under way. Finish or cancel it first.");
  const isHome = ownSeat()?.key === desk.seat.key;
  const where = isHome ? "The fight comes back to this device" : "The fight is saved as a file on this device";
  if (!(await confirmed("Stop sharing?", "Stop sharing", { detail: `${where}, and every link stops working.` })))
    return;
  const { revision } = desk.view;
  const log = await desk.export();
  if (!isHome || !(await bringBack(desk, log))) {
    download(`knockdown-${desk.game.id}-fight.json`, log);
    const detail = "The fight has been downloaded as a file, and is not kept in this browser. Check that you have it.";
    if (!(await confirmed("Delete the table?", "Delete the table", { detail }))) return;
  }
  await desk.call("table.close", { revision });
  await desk.forget();
  leave(desk.seat);
}
