/** Points and distances on the scene being viewed. @typedef {{x: number, y: number}} Point */

/** Yards in one of a scene's units, which the GM types as free text. @type {[RegExp, number][]} */
const UNITS = [
  [/^(y|yds?|yards?|hex(es)?)$/, 1],
  [/^(ft|feet|foot|')$/, 1 / 3],
  [/^(m|meters?|metres?)$/, 1 / 0.9144],
];

function yardsInUnit() {
  const unit = (canvas?.scene?.grid.units ?? "").trim().toLowerCase().replace(/\.$/, "");
  return UNITS.find(([spellings]) => spellings.test(unit))?.[1];
}

export const canMeasure = () => Boolean(yardsInUnit());

/**
 * As Foundry's ruler would measure it along the ground.
 * @param {Point} from
 * @param {TokenDocument} token
 * @returns {number | undefined} whole yards, unless the token is on another scene or the units are unknown
 */
export function yardsTo(from, token) {
  const [to, scale] = [token.object?.center, yardsInUnit()];
  if (!to || !scale || !canvas?.grid) return undefined;
  const path = [from, to].map(({ x, y }) => ({ x, y }));
  return Math.round(canvas.grid.measurePath(path, {}).distance * scale);
}

/**
 * Takes the next click, so that the map does not act on it.
 * @param {AbortSignal} signal
 * @returns {Promise<Point | null>} null if the click was elsewhere
 */
export function pickPoint(signal) {
  return new Promise((resolve) => {
    /** @param {PointerEvent} event */
    const picked = (event) => {
      if (event.button !== 0) return; // the right button pans the map
      window.removeEventListener("pointerdown", picked, true);
      if (event.target !== /** @type {unknown} */ (canvas?.app?.view)) return resolve(null);
      event.stopPropagation();
      resolve(canvas?.canvasCoordinatesFromClient({ x: event.clientX, y: event.clientY }) ?? null);
    };
    window.addEventListener("pointerdown", picked, { capture: true, signal });
  });
}
