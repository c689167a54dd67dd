/** Says which rules answer, on a page that has the built-in ones. @import { Rules } from "../desk/rules.js" */

import { h } from "../../shared_js/dom.js";
import { DeviceRules } from "../desk/rules.js";

const LOADING = "Loading the rules. The first time, that is a download of about 15 MB.";

/** @type {(rules: DeviceRules) => string} */
function caption({ status, using }) {
  if (status === "connecting") return "Loading rules…";
  if (status !== "connected") return "No rules";
  return using === "service" ? "Service's rules" : "Built-in rules";
}

/** @param {DeviceRules} rules */
export function showRulesInUse(rules) {
  if (!rules.builtIn) return;
  const shown = /** @type {Element} */ (document.getElementById("rules"));
  // Until a fight is drawn in its place.
  const loading = h("p", { class: "loading" }, LOADING);
  if (!rules.service) document.getElementById("move")?.append(loading);
  const draw = () => {
    if (shown.textContent !== caption(rules)) shown.textContent = caption(rules);
    if (rules.status !== "connecting") loading.remove();
  };
  rules.events.addEventListener("change", draw);
  draw();
}

/** For the menu. @param {Rules} rules */
export function rulesInWords(rules) {
  if (!(rules instanceof DeviceRules) || !rules.builtIn) return "";
  const { builtIn, service, using } = rules;
  if (builtIn.status === "connecting") return "The built-in rules are loading.";
  if (builtIn.status !== "connected") return builtIn.detail;
  if (using === "service") return "The service's rules are in use. The built-in ones take over if it goes away.";
  const caution = service ? " The service is not in use. Keep this page open: it cannot be reloaded without that." : "";
  return `The built-in rules are in use, on this device.${caution}`;
}
