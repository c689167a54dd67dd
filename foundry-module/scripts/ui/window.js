/** @import { Child } from "../shared/dom.js" */

import { t } from "../foundry.js";
import { description, isLoading, isReady, loaded } from "../service.js";
import { Unreachable } from "../shared/client.js";
import { h } from "../shared/dom.js";
import { plainError } from "../shared/plain.js";

const PATIENCE_MS = 5000;

/** @param {unknown} error */
export const problem = (error) => h("p", { class: "kd-problem" }, plainError(error));

/**
 * A call to the rules that someone is watching, and so must not hang.
 * @template T
 * @param {Promise<T>} call
 * @returns {Promise<T>}
 */
export function promptly(call) {
  return new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(t(isLoading() ? "stillLoading" : "noAnswer"))), PATIENCE_MS);
    call.then(resolve, (error) => reject(error instanceof Unreachable ? new Error(t("noRules")) : error));
  });
}

/** A Foundry window whose content is built from nodes, with no template. */
export class KnockdownWindow extends foundry.applications.api.ApplicationV2 {
  /** @override */
  static DEFAULT_OPTIONS = { classes: ["knockdown", "kd-window"], position: { width: 520 } };

  waitsForRules = true;

  /** @returns {Promise<Child[]>} */
  async content() {
    return [];
  }

  /** @override */
  async _renderHTML() {
    if (this.waitsForRules && isLoading()) {
      loaded().then(() => this.render());
      return h("p", { role: "status" }, t("loading"));
    }
    try {
      return h("div", { class: "kd-stack" }, await this.content());
    } catch (error) {
      return problem(error);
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
  if (!isReady() || !description) throw new Error(t(isLoading() ? "stillLoading" : "noRules"));
  return description;
}
