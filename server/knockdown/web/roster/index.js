/** @import { Desk } from "../desk/types.js" */

import { h } from "../../shared_js/dom.js";

/** @type {(desk: Desk) => Element} */
export function rosterPanel(_desk) {
  return h("h2", {}, "Fighters");
}
