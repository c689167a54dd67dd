/** Where the page came from. Whoever hands out index.html says there which rules go with it. */

const rules = document.querySelector('meta[name="rules"]')?.getAttribute("content");

/** Static files, with no service behind them. */
export const IS_SITE = rules === "built-in";
export const HAS_BUILT_IN = IS_SITE || rules === "automatic";
/** A browser stores by origin. Sites under different paths may be of different versions, so each has its own names. */
export const STORAGE_NAME = IS_SITE ? `knockdown${new URL(".", location.href).pathname}` : "knockdown";
