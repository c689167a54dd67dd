/** @import { Desk } from "../desk/types.js" */

import { h } from "../../shared_js/dom.js";

/** @type {(desk: Desk) => Element} */
export function movePanel(_desk) {
  return h("h2", {}, "Turn");
}
