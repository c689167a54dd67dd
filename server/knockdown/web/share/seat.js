/**
 * Which table this tab is at. A key travels in a link's fragment, which no server or proxy is sent.
 * A player's stays in the address. The GM's is taken out, so that nobody passes it on by copying the address.
 * @import { Seat } from "../desk/line.js"
 */

import { keepSetting, setting } from "../desk/settings.js";

const SHARING = "sharing";
const VISITING = "knockdown.table.visiting";

/** @type {(text: string | null) => Seat | null} */
function seatIn(text) {
  const fields = new URLSearchParams((text ?? "").replace(/^#/, ""));
  const key = fields.get("key")?.replace(/[^\w-]+$/, ""); // a chat program may take in the full stop after a link
  return key ? { table: key.split(".")[0], key } : null;
}

/** @param {Seat} seat */
const fragmentOf = ({ key }) => `#key=${key}`;

/** @param {Seat} seat */
export const linkTo = (seat) => location.origin + location.pathname + fragmentOf(seat);

/** The table that this browser's own fight has become. */
export const ownSeat = () => seatIn(setting(SHARING));

/** Storage can be switched off. @type {<Value>(use: (storage: Storage) => Value) => Value | null} */
function inThisTab(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

export const currentSeat = () =>
  seatIn(location.hash) ?? seatIn(inThisTab((storage) => storage.getItem(VISITING))) ?? ownSeat();

const clearAddress = () => history.replaceState(null, "", location.pathname + location.search);

/** @param {Seat} seat */
export function hideKey(seat) {
  if (!seatIn(location.hash)) return;
  const keep = (/** @type {Storage} */ storage) => void storage.setItem(VISITING, fragmentOf(seat));
  if (ownSeat()?.key === seat.key || inThisTab(keep) !== null) clearAddress();
}

/** By way of the address, so that the key is not lost even if it cannot be stored. @param {Seat} seat */
export function host(seat) {
  keepSetting(SHARING, fragmentOf(seat));
  history.replaceState({ isNewTable: true }, "", fragmentOf(seat));
  location.reload();
}

/** Back to this browser's own fight. @param {Seat} seat */
export function leave(seat) {
  if (ownSeat()?.key === seat.key) keepSetting(SHARING, "");
  inThisTab((storage) => storage.removeItem(VISITING));
  clearAddress();
  location.reload();
}

/** A new link in this tab, or sharing begun or ended in another, starts the page afresh. */
export function followSeat() {
  const was = currentSeat()?.key;
  const look = () => currentSeat()?.key === was || location.reload();
  addEventListener("hashchange", look);
  addEventListener("storage", look);
}
