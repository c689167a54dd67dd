/** The GM's buttons on a token's HUD. */

import { nameOf, t } from "../foundry.js";
import { description } from "../service.js";
import { button, h } from "../shared/dom.js";
import { hasAreas, openArea } from "./area.js";
import { openPanel } from "./panel.js";

/** @type {(label: string, icon: string, action: () => unknown) => HTMLElement} */
function hudButton(label, icon, action) {
  const element = button("", action, { class: "control-icon", "aria-label": label, title: label });
  element.append(h("i", { class: `fa-solid fa-${icon}` }));
  return element;
}

/**
 * `renderTokenHUD`
 * @param {any} hud
 * @param {HTMLElement} html
 */
export function addHudButtons({ document: token }, html) {
  const actor = token?.actor;
  if (!game.user.isGM || !actor) return;
  const column = html.querySelector(".col.right");
  column?.append(hudButton(t("panel.title", { name: nameOf(actor) }), "person-falling", () => openPanel(actor)));
  const selected = () => [...(canvas?.tokens?.controlled ?? []).map(({ document }) => document), token];
  if (hasAreas(description)) column?.append(hudButton(t("area.title"), "explosion", () => openArea(selected())));
}
