/** The texts shared with the Foundry module. @import { Translate } from "../../shared_js/protocol.js" */

const words = await (await fetch(new URL("../../shared_js/en.json", import.meta.url))).json();

/** @type {Translate} */
export function t(key, data = {}) {
  const text = key.split(".").reduce((branch, name) => branch?.[name], words) ?? key.split(".").at(-1);
  return text.replace(/{(\w+)}/g, (/** @type {string} */ _, /** @type {string} */ name) => data[name]);
}

/** @param {string | number} figure */
export const withMinus = (figure) => String(figure).replace(/^-/, "−");
