/**
 * A fight kept in this browser. A move goes into the stored outbox first, and leaves it in the same transaction that
 * stores its outcome, so it is played once whatever happens to the tab or the service.
 * @import { Description, Json } from "../../shared_js/protocol.js"
 * @import { Kept, Move } from "./record.js"
 * @import { Rules } from "./rules.js"
 * @import { Desk, Sent, View } from "./types.js"
 */

import { Refusal, Unreachable } from "../../shared_js/client.js";
import { diceSetting, forgetDice, keepDice } from "./dice.js";
import * as outbox from "./outbox.js";
import { keptOf, RECENT_ENTRIES, recordFrom, storeOf, turnOf, viewOf } from "./record.js";
import { whyAway } from "./rules.js";
import { callWithLog, entriesOf, joined, shelvedEntries } from "./saved.js";
import { open, playFirst } from "./sending.js";

/** How long a caller waits for the rules before it is told that its move is saved and will follow. */
const PATIENCE_MS = 1500;
/** How long the rules have to open the fight, before their last word on it is drawn instead. */
const FIRST_SIGHT_MS = 1000;
/** These mean something else on another turn. */
const OF_ONE_TURN = ["act", "next", "start", "end"];

/** @implements {Desk} */
export class LocalDesk {
  view = /** @type {View} */ (/** @type {unknown} */ (null));
  game = /** @type {Description} */ (/** @type {unknown} */ (null));
  /** Settles when there is a view to draw. @type {Promise<void>} */
  ready;
  #rules;
  #store;
  #kept;
  #read = { log: /** @type {string | null} */ (null), ...entriesOf(null) };
  #events = new EventTarget();
  #leaving = new AbortController();
  /** The moves whose callers will show a refusal themselves. @type {Set<string>} */
  #awaited = new Set();
  #isOpen = false;
  #isImpatient = false;
  #sending = Promise.resolve();

  /**
   * @param {Rules} rules
   * @param {string} ruleset each game keeps its own fight
   */
  constructor(rules, ruleset) {
    this.#rules = rules;
    this.ruleset = ruleset;
    this.signal = this.#leaving.signal;
    this.#kept = recordFrom(ruleset, undefined);
    const catchUp = () => this.#update().then(() => this.#send());
    this.#store = storeOf(ruleset, catchUp);
    this.ready = new Promise((resolve) => this.#events.addEventListener("change", () => resolve(), { once: true }));
    rules.events.addEventListener("change", catchUp, { signal: this.signal });
    document.addEventListener("visibilitychange", catchUp, { signal: this.signal });
    addEventListener("storage", () => this.#tell(), { signal: this.signal });
    catchUp();
    setTimeout(() => {
      this.#isImpatient = true;
      this.#tell();
    }, FIRST_SIGHT_MS);
  }

  close() {
    this.#leaving.abort();
    this.#store.close();
  }

  get pending() {
    return this.#kept.outbox.filter(({ progress }) => !progress.ask).map(({ id, label }) => ({ id, label }));
  }

  /** The moves that are not yet in the log, with one that is asking. */
  get outbox() {
    return this.#kept.outbox;
  }

  get refused() {
    return this.#kept.refused.filter(({ id }) => !this.#awaited.has(id));
  }

  get dice() {
    return diceSetting(this.ruleset);
  }

  /** Why the fight would not outlast a reload, if it would not. */
  get trouble() {
    return this.#store.trouble;
  }

  /** A stored fight that could not be opened. */
  get damaged() {
    return this.#kept.damaged;
  }

  /** @type {Desk["subscribe"]} */
  subscribe = (draw) => {
    const listener = () => draw(this.view);
    this.#events.addEventListener("change", listener, { signal: this.signal });
    listener();
    return () => this.#events.removeEventListener("change", listener);
  };

  /** @type {Desk["call"]} */
  call = (method, params, signal) => this.#rules.call(method, params, undefined, signal);

  /** @type {Desk["play"]} */
  play = (commands, { label, options } = {}) => {
    const turn = commands.some(({ kind }) => OF_ONE_TURN.includes(kind)) ? turnOf(this.view.fight) : null;
    const said = commands.length ? (commands[0].text ?? "A move") : "House rules changed.";
    return this.#add("log.play", { commands, options }, label ?? said, { turn });
  };

  /** A move that has not been played yet is simply taken back. @type {Desk["undo"]} */
  undo = async () => {
    const last = this.#kept.outbox.at(-1);
    if (!last || last.method === "log.undo") return this.#add("log.undo", {}, "Undo");
    await this.#withdraw(last.id);
    return "done";
  };

  /** @type {Desk["redo"]} */
  redo = () => this.#add("log.redo", {}, "Redo");

  /** @type {Desk["amend"]} */
  amend = (entry, { commands, given = {} }) =>
    this.#add("log.amend", { entry, commands, given }, `Correct entry ${entry}`, { progress: { given } });

  /** @type {Desk["remove"]} */
  remove = (entry) => this.#add("log.remove", { entry }, `Remove entry ${entry}`);

  /** @type {Desk["reroll"]} */
  reroll = (key) => this.#add("log.reroll", { key }, "Roll again");

  /** @type {Desk["correct"]} */
  correct = (who, combatant) => this.#add("log.correct", { who, combatant }, "Correct a sheet");

  /** @type {Desk["answer"]} */
  answer = (given) =>
    this.#follow(this.#kept.outbox[0]?.id ?? "", (kept) => {
      const ask = kept.outbox[0]?.progress.ask;
      if (!ask || !Object.hasOwn(given, ask.key)) return false;
      outbox.answer(kept, given);
    });

  cancel = async () => this.view.ask && this.#withdraw(this.#kept.outbox[0].id);

  /** @type {Desk["dismiss"]} */
  dismiss = (id) =>
    this.#update((kept) => {
      kept.refused = kept.refused.filter((each) => each.id !== id);
    });

  /** @type {Desk["older"]} */
  older = async (before) => {
    const { entries } = this.#read;
    const from = before > (entries[0]?.number ?? before) ? entries : shelvedEntries(this.#kept.shelf);
    return from.filter(({ number }) => number < before).slice(-RECENT_ENTRIES);
  };

  /** @type {Desk["setDice"]} */
  setDice = (dice, who) => {
    keepDice(this.ruleset, dice, who);
    this.#tell();
  };

  export = async () => joined(String(this.#kept.log), this.#kept.shelf);

  forgetDamaged = () => this.#update((kept) => void Object.assign(kept, { damaged: null }));

  async startAgain() {
    const empty = await this.#now("log.play", { ruleset: this.ruleset, options: this.view.fight.options });
    await this.replace(empty);
  }

  /** A new fight with these fighters as they are, or with all who live. @param {string[]} [who] */
  carried(who) {
    if (this.#kept.outbox.length) throw new Error("A move is still waiting. Let it finish first.");
    return this.#now("log.carry", { log: JSON.parse(String(this.#kept.log)), who });
  }

  /**
   * Puts another fight in this one's place.
   * @param {Json} result of a `log` method
   */
  async replace(result, keepsDice = false) {
    if (!keepsDice) forgetDice(this.ruleset);
    await this.#update((kept) => {
      Object.assign(kept, keptOf(result), { shelf: result.shelf ?? [], outbox: [], recent: [], refused: [] });
      kept.revision += 1;
      outbox.finishOldMoves(kept, result);
    });
    this.#send();
  }

  /** For what cannot wait in the outbox. @type {(method: string, params: Json) => Promise<Json>} */
  async #now(method, params) {
    try {
      return await callWithLog(this.#rules, method, params);
    } catch (error) {
      throw error instanceof Unreachable ? new Error(whyAway(this.#rules)) : error;
    }
  }

  /** @param {string} id */
  #withdraw(id) {
    return this.#update((kept) => {
      const move = kept.outbox.find((each) => each.id === id);
      if (!move || !kept.shown) return false;
      outbox.withdraw(kept, id);
      Object.assign(kept.shown, { line: `Taken back: ${move.label}`, added: 0 });
    }).then(() => void this.#send());
  }

  /** @type {(method: string, params: Json, label: string, more?: Partial<Move>) => Sent} */
  async #add(method, params, label, more) {
    const move = { ...outbox.newMove(method, params, label), ...more };
    const seen = this.view.revision;
    let added = /** @type {ReturnType<typeof outbox.add>} */ (move);
    const outcome = await this.#follow(move.id, (kept) => {
      added = outbox.add(kept, move, seen);
      return added === move;
    });
    if ("problem" in added) throw new Error(added.problem);
    return added === move ? outcome : this.#follow(added.id);
  }

  /**
   * Stores a change to a move, sends it, and waits a little for what comes of it.
   * @type {(id: string, edit?: (kept: Kept) => unknown) => Sent}
   */
  async #follow(id, edit) {
    const stop = new AbortController();
    this.#awaited.add(id);
    try {
      await this.#update(edit);
      this.#send();
      const outcome = await new Promise((resolve) => {
        const look = () => {
          const move = this.#kept.outbox.find((each) => each.id === id);
          if (!move || move.progress.ask) resolve(move ? "asked" : "done");
          else if (this.#rules.status !== "connected") resolve("waiting");
        };
        this.#events.addEventListener("change", look, { signal: stop.signal });
        setTimeout(resolve, PATIENCE_MS, "waiting");
        look();
      });
      const refusal = this.#kept.refused.find((each) => each.id === id);
      if (!refusal) return outcome;
      await this.dismiss(id);
      throw new Refusal(refusal.error);
    } finally {
      stop.abort();
      this.#awaited.delete(id);
    }
  }

  /** @param {(kept: Kept) => unknown} [edit] */
  async #update(edit) {
    const [was, trouble] = [this.#kept, this.trouble];
    this.#kept = await this.#store.update(edit);
    if (!this.view || this.#kept.stamp !== was.stamp || this.trouble !== trouble) this.#tell();
  }

  #tell() {
    const { log, shown, game } = this.#kept;
    if (!shown || !game || !(this.#isOpen || this.#isImpatient)) return;
    try {
      if (log !== this.#read.log) this.#read = { log, ...entriesOf(log) };
      this.view = viewOf(this.#kept, shown, this.#read);
    } catch {
      return; // damaged: opening it will put it aside
    }
    if (JSON.stringify(game) !== JSON.stringify(this.game)) this.game = game;
    this.#events.dispatchEvent(new Event("change"));
  }

  /** Sends what waits, one move at a time. When the rules are away, their return starts it again. */
  #send() {
    this.#sending = this.#sending
      .then(async () => {
        while (!this.#isOpen && !this.signal.aborted) await this.#open();
        while (this.#kept.outbox[0] && !this.#kept.outbox[0].progress.ask && !this.signal.aborted)
          await this.#playFirst();
      })
      .catch((error) => {
        const isHopeless = error instanceof Unreachable || !this.#rules.games.includes(this.ruleset);
        if (!isHopeless) reportError(error);
      });
  }

  async #open() {
    const { log } = this.#kept;
    const change = await open(this.#rules, this.ruleset, this.#kept);
    await this.#update((kept) => {
      if (kept.log !== log) return false;
      this.#isOpen = true;
      change(kept);
    });
  }

  async #playFirst() {
    const standing = (/** @type {Kept} */ kept) => JSON.stringify([kept.revision, kept.outbox[0]]);
    const was = standing(this.#kept);
    const change = await playFirst(this.#rules, this.#kept);
    // Unless another tab got there first, or the move was taken back.
    await this.#update((kept) => standing(kept) === was && change(kept));
  }
}
