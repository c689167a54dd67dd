/**
 * Character files, read by the rules.
 * @import { Json } from "../../shared_js/protocol.js"
 * @import { Desk } from "../desk/types.js"
 * @typedef {{name: string, combatant?: Json, warnings?: string[], problem?: string}} Found
 */

import { plainError } from "../../shared_js/plain.js";

const LARGEST_FILE = 8 * 1024 * 1024;
const FITS_A_MESSAGE = 700 * 1024; // before base64
/** Nothing but a portrait is so long a run of base64. */
const PORTRAIT = /[\w+/=\\\r\n]{1000,}/g;

/** @type {(bytes: Uint8Array) => string} */
const asText = (bytes) => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");

/** @type {(text: string) => Promise<string>} */
async function packed(text) {
  const file = new Blob([Uint8Array.from(text, (each) => each.charCodeAt(0))]);
  const packing = new Response(file.stream().pipeThrough(new CompressionStream("gzip")));
  return asText(new Uint8Array(await packing.arrayBuffer()));
}

/** A large file is compressed. If that is not enough, its portrait is left behind. @type {(file: File) => Promise<Json>} */
async function asParams(file) {
  if (file.size > LARGEST_FILE) throw new Error(`It is over the limit of ${LARGEST_FILE / 1024 ** 2} MiB.`);
  const whole = asText(new Uint8Array(await file.arrayBuffer()));
  if (whole.length <= FITS_A_MESSAGE) return { base64: btoa(whole) };
  for (const text of [whole, whole.replace(PORTRAIT, "")]) {
    const small = await packed(text);
    if (small.length <= FITS_A_MESSAGE) return { base64: btoa(small), gzip: true };
  }
  throw new Error("It is too large to read here. Save its characters in smaller files.");
}

/** A file that cannot be read gives one entry, with its problem. @type {(desk: Desk, file: File) => Promise<Found[]>} */
export async function charactersIn(desk, file) {
  try {
    const { characters } = await desk.call("character.load", { ruleset: desk.game.id, ...(await asParams(file)) });
    return characters.map((/** @type {Found} */ found) => {
      const name = found.name || file.name.replace(/\.[^.]*$/, "");
      return {
        ...found,
        name,
        combatant: found.combatant && { ...found.combatant, name: found.combatant.name || name },
      };
    });
  } catch (error) {
    return [{ name: file.name, problem: plainError(error) }];
  }
}
