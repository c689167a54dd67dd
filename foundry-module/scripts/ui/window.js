/** @import { Child } from "../shared/dom.js" */

import { t } from "../foundry.js";
import { description, isReady } from "../service.js";
import { h } from "../shared/dom.js";

/** A Foundry window whose content is built from nodes, with no template. */
export class KnockdownWindow extends foundry.applications.api.ApplicationV2 {
  /** @override */
  static DEFAULT_OPTIONS = { classes: ["knockdown", "kd-window"], position: { width: 520 } };

  /** @returns {Promise<Child[]>} */
  async content() {
    return [];
  }

  /** @override */
  async _renderHTML() {
    try {
      return h("div", { class: "kd-stack" }, await this.content());
    } catch (error) {
      return h("p", { class: "kd-problem" }, error instanceof Error ? error.message : String(error));
    }
  }

  /**
   * @override
   * @param {any} result
   * @param {HTMLElement} content
   */
  _replaceHTML(result, content) {
    content.replaceChildren(result);
  }
}

export function needDescription() {
  if (!isReady() || !description) throw new Error(t("needsService"));
  return description;
}
