/** Drawing again without losing the reader's place. @import { Child } from "../../shared_js/dom.js" */

import { fill } from "../../shared_js/dom.js";

const CONTROLS = "button, input, select, textarea, summary, a[href], [tabindex]";

/** An element is known by the `data-key`s around it, and by its own key, name, label or text. @param {Element} element */
function keyOf(element) {
  const own = ["data-key", "name", "aria-label"].map((name) => element.getAttribute(name)).find(Boolean);
  const keys = [element.tagName, own ?? element.textContent];
  if (element instanceof HTMLInputElement && element.type === "radio") keys.push(element.value);
  for (let at = element.parentElement; at; at = at.parentElement) if (at.dataset.key) keys.push(at.dataset.key);
  return keys.join("\n");
}

/**
 * Notes where the focus is.
 * @param {Element} region
 * @returns {() => void} puts it back there, or on what has taken that place, or else on its panel
 */
export function refocus(region) {
  const was = /** @type {HTMLElement | null} */ (document.activeElement);
  if (!was || was === document.body || !region.contains(was)) return () => {};
  const [key, panel] = [keyOf(was), was.closest(".panel, dialog, footer")];
  return () => {
    const now = was.isConnected ? was : [...region.querySelectorAll(CONTROLS)].find((each) => keyOf(each) === key);
    for (const each of /** @type {(HTMLElement | null | undefined)[]} */ ([now, panel])) {
      each?.focus({ preventScroll: true });
      if (each === document.activeElement) return;
    }
  };
}

/**
 * Replaces a region's children. The focus and the open folds stay; to keep what is typed, reuse the input.
 * @param {Element} region
 * @param {...(Child | Child[])} children
 */
export function redraw(region, ...children) {
  const giveFocusBack = refocus(region);
  const folds = () => [...region.querySelectorAll("details > summary")];
  const detailsOf = (/** @type {Element} */ summary) => /** @type {HTMLDetailsElement} */ (summary.parentElement);
  const wasOpen = new Map(folds().map((summary) => [keyOf(summary), detailsOf(summary).open]));
  fill(region, ...children);
  for (const summary of folds()) detailsOf(summary).open = wasOpen.get(keyOf(summary)) ?? detailsOf(summary).open;
  giveFocusBack();
}

/** @type {WeakMap<Element, string>} */
const drawnFor = new WeakMap();

/**
 * Redraws only when `key` differs from last time, which spares typing, scrolling and screen readers.
 * @param {Element} region
 * @param {unknown} key anything that JSON can hold
 * @param {() => Child | (Child | Child[])[]} content
 */
export function redrawFor(region, key, content) {
  const text = JSON.stringify(key);
  if (drawnFor.get(region) === text) return false;
  redraw(region, ...[content()].flat());
  drawnFor.set(region, text);
  return true;
}
