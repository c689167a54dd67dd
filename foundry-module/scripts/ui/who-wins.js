/** The GM's "Who wins?" button on the combat tracker, and its window. */

import { fightOf } from "../encounter.js";
import { t } from "../foundry.js";
import { client, isBorrowing } from "../service.js";
import { warnings } from "../shared/charts.js";
import { Unreachable } from "../shared/client.js";
import { button, h, row } from "../shared/dom.js";
import { newNotebook, whoWins } from "../shared/who-wins.js";
import { KnockdownWindow, needDescription, problem, promptly } from "./window.js";

const BUTTON = "kd-who-wins";
const notebook = newNotebook();

/** @type {import("../shared/batches.js").LongCall} */
const call = (method, params, signal) =>
  client?.call(method, params, undefined, signal) ?? Promise.reject(new Unreachable("Not connected."));

class WhoWins extends KnockdownWindow {
  /** @type {Combat | null} */
  combat = null;
  #looking = new AbortController();

  /** @override */
  get title() {
    return t("ahead.title");
  }

  /** @override */
  async content() {
    this.#looking.abort();
    this.#looking = new AbortController();
    /** @type {Set<string>} */
    const notes = new Set();
    const charts = await this.#charts(notes, this.#looking.signal).catch(problem);
    return [row(button(t("ahead.again"), () => this.render())), warnings([...notes]), charts];
  }

  /** @type {(notes: Set<string>, closed: AbortSignal) => Promise<HTMLElement>} */
  async #charts(notes, closed) {
    const described = needDescription();
    if (isBorrowing()) throw new Error(t("ahead.borrowing"));
    const fight = await promptly(fightOf(/** @type {Combat} */ (this.combat), notes));
    return whoWins({ fight, game: described, notebook, call, t, closed });
  }

  /** @override */
  _onClose() {
    this.#looking.abort();
  }
}

/** @type {WhoWins | undefined} */
let shown;

/**
 * `renderCombatTracker`, which may leave the header as it was.
 * @param {any} tracker
 * @param {HTMLElement} html
 */
export function addTrackerButton(tracker, html) {
  html.querySelector(`.${BUTTON}`)?.remove();
  if (!game.user.isGM || !tracker.viewed) return;
  const open = () => {
    shown ??= new WhoWins();
    shown.combat = tracker.viewed;
    return shown.render({ force: true });
  };
  const place = html.querySelector(".combat-tracker-header") ?? html;
  place.append(h("div", { class: BUTTON }, button(t("ahead.title"), open)));
}
