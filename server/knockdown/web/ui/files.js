/** Files in and out. */

import { button, h } from "../../shared_js/dom.js";

/**
 * @param {string} label
 * @param {(file: File) => unknown} take
 * @param {{multiple?: boolean}} [more]
 */
export function fileButton(label, take, { multiple = true } = {}) {
  const input = h("input", { type: "file", multiple, hidden: true, "aria-label": label });
  input.onchange = async () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    for (const file of files) await take(file);
  };
  return [button(label, () => input.click()), input];
}

/** @type {(name: string, text: string) => void} */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
