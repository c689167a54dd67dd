/**
 * A fight at a shared table. A move is stored in this browser first, and is sent until the table has answered it.
 * @import { Description, Json } from "../../shared_js/protocol.js"
 * @import { Seat } from "./line.js"
 * @import { Letter, Post } from "./post.js"
 * @import { Command, Desk, Sent, View } from "./types.js"
 */

import { Refusal, Unreachable } from "../../shared_js/client.js";
import { askFor, diceSetting, keepDice } from "./dice.js";
import { TableLine } from "./line.js";
import * as post from "./post.js";
import { setting } from "./settings.js";

/** How long a caller waits for the table before it is told that its move is saved and will follow. */
const PATIENCE_MS = 1500;
/** After this, a move is sent again over a new connection. A correction may have a long log to replay. */
const MOVE_MS = 8000;
/** How long the table has to answer, before its last view is drawn instead. */
const FIRST_SIGHT_MS = 1000;

/** @implements {Desk} */
export class SharedDesk {
  view = /** @type {View} */ (/** @type {unknown} */ (null));
  game = /** @type {Description} */ (/** @type {unknown} */ (null));
  /** Settles when there is a view to draw. @type {Promise<void>} */
  ready;
  #store;
  /** @type {Post} */
  #post = { stamp: -1, outbox: [], refused: [], view: null, game: null };
  #events = new EventTarget();
  #leaving = new AbortController();
  /** The moves whose callers will show a refusal themselves. @type {Set<string>} */
  #awaited = new Set();
  #sending = Promise.resolve();
  #isGreeted = false;
  #mayDraw = false;
  /** The rolls that this tab last said it wants to be asked for. */
  #wished = "";

  /** @param {Seat} seat */
  constructor(seat) {
    this.seat = seat;
    this.signal = this.#leaving.signal;
    const catchUp = () => this.#update().then(() => this.#send());
    this.#store = post.postOf(seat, catchUp);
    this.rules = new TableLine(seat, (view, isFirst) => this.#see(view, isFirst), this.signal);
    this.rules.events.addEventListener("change", () => {
      this.#isGreeted = false;
      if (this.rules.shut) this.forget();
      this.#tell();
      this.#send();
    });
    this.ready = new Promise((resolve) => this.#events.addEventListener("change", () => resolve(), { once: true }));
    addEventListener("storage", () => this.#tell(), { signal: this.signal });
    catchUp();
    setTimeout(() => {
      this.#mayDraw = true;
      this.#tell();
    }, FIRST_SIGHT_MS);
  }

  close() {
    this.#leaving.abort();
    this.#store.close();
  }

  get pending() {
    return this.#post.outbox.map(({ id, label }) => ({ id, label }));
  }

  get refused() {
    return this.#post.refused.filter(({ id }) => !this.#awaited.has(id));
  }

  get dice() {
    return diceSetting(this.seat.table);
  }

  /** @type {Desk["subscribe"]} */
  subscribe = (draw) => {
    const listener = () => draw(this.view);
    this.#events.addEventListener("change", listener, { signal: this.signal });
    listener();
    return () => this.#events.removeEventListener("change", listener);
  };

  /** @type {Desk["call"]} */
  call = (method, params, signal) => this.rules.call(method, params, undefined, signal);

  /** @type {Desk["play"]} */
  play = (commands, { label, options } = {}) => {
    const said = commands.length ? (commands[0].text ?? "A move") : "House rules";
    return this.#add("table.play", { commands, options }, label ?? said);
  };

  /** @type {Desk["answer"]} */
  answer = (answers) => {
    const given = Object.fromEntries(Object.entries(answers).map(([key, answer]) => [key, answer ?? "throw"]));
    return this.#add("table.play", { given }, this.view.ask?.label ?? "An answer");
  };

  cancel = () => this.#add("table.cancel", {}, "Cancel the move");

  /** @type {Desk["undo"]} */
  undo = () => (this.view.asking ? this.cancel() : this.#mend("table.undo", {}, "Undo"));

  /** @type {Desk["redo"]} */
  redo = () => this.#mend("table.redo", {}, "Redo");

  /** @type {Desk["amend"]} */
  amend = (entry, change) => this.#mend("table.amend", { entry, ...change }, `Correct entry ${entry}`);

  /** @type {Desk["remove"]} */
  remove = (entry) => this.#mend("table.remove", { entry }, `Remove entry ${entry}`);

  /** @type {Desk["reroll"]} */
  reroll = (roll) => this.#mend("table.reroll", { roll }, "Roll again");

  /** @type {Desk["correct"]} */
  correct = (who, combatant) => this.#mend("table.correct", { who, combatant }, "Correct a sheet");

  /** @type {Desk["older"]} */
  older = async (before) => (await this.call("table.view", { before })).log;

  /** @type {Desk["dismiss"]} */
  dismiss = (id) =>
    this.#update((kept) => {
      kept.refused = kept.refused.filter((each) => each.id !== id);
    });

  /** @type {Desk["setDice"]} */
  setDice = (dice, who) => {
    keepDice(this.seat.table, dice, who);
    this.#tell();
    this.#send();
  };

  export = async () => JSON.stringify((await this.call("table.export")).log);

  /** Frees what this browser keeps of the table, but for any moves that wait. */
  forget = () => this.#update((kept) => void Object.assign(kept, { view: null, game: null }));

  /** What it would take back is not known while a move is on its way. @type {(method: string, params: Json, label: string) => Sent} */
  async #mend(method, params, label) {
    if (this.#post.outbox.some(post.isPlay)) throw new Error("Wait until the last move has reached the table.");
    return this.#add(method, params, label);
  }

  /** @type {(method: string, params: Json, label: string) => Sent} */
  async #add(method, params, label) {
    const made = post.letter(method, params, label, this.view);
    const stop = new AbortController();
    let { id } = made;
    this.#awaited.add(id);
    try {
      await this.#update((kept) => {
        ({ id } = post.add(kept, made));
        return id === made.id;
      });
      this.#send();
      const isAnswered = await new Promise((resolve) => {
        const look = () => {
          if (!this.#post.outbox.some((move) => move.id === id)) resolve(true);
          else if (this.rules.status !== "connected") resolve(false);
        };
        this.#events.addEventListener("change", look, { signal: stop.signal });
        setTimeout(resolve, PATIENCE_MS, false);
        look();
      });
      const refusal = this.#post.refused.find((each) => each.id === made.id);
      if (!refusal) return !isAnswered ? "waiting" : this.view.asking ? "asked" : "done";
      await this.dismiss(id);
      throw new Refusal(refusal.error);
    } finally {
      stop.abort();
      this.#awaited.delete(made.id);
    }
  }

  /**
   * A reply can be overtaken by a push. The first view of a connection always stands, as after a backup is restored.
   * @type {(view: Json, isFirst?: boolean) => void}
   */
  #see(view, isFirst = false) {
    if (!isFirst && view.serial < Number(this.view?.serial)) return;
    this.view = /** @type {View} */ (view);
    this.#tell();
    this.#send();
    this.#update((kept) => {
      if (kept.view?.serial === this.view.serial) return false;
      kept.view = this.view;
    });
  }

  /** @param {(kept: Post) => unknown} [edit] */
  async #update(edit) {
    const shown = () => JSON.stringify([this.#post.outbox, this.#post.refused, !this.view, !this.game]);
    const kept = await this.#store.update(edit);
    const was = shown();
    this.#post = kept;
    if (kept.view) this.view ??= kept.view;
    if (kept.game) this.game ??= kept.game;
    if (shown() !== was) this.#tell();
  }

  #tell() {
    if (this.#mayDraw && this.view && this.game) this.#events.dispatchEvent(new Event("change"));
  }

  /** Sends what waits, one move at a time. When the table is away, its return starts this again. */
  #send() {
    this.#sending = this.#sending
      .then(async () => {
        if (this.rules.status !== "connected") return;
        if (!this.#isGreeted) await this.#greet();
        await this.#wish();
        const next = () => post.nextToSend(this.#post, this.view);
        for (let move = next(); move; move = next()) await this.#deliver(move);
      })
      .catch((error) => void (error instanceof Unreachable || this.rules.shut || reportError(error)));
  }

  async #greet() {
    const token = this.view.role === "gm" && setting("token"); // a key alone does not open the odds
    if (token) await this.call("service.hello", { token }).catch(() => {});
    const game = await this.call(`${this.view.fight.ruleset}.describe`);
    if (JSON.stringify(game) !== JSON.stringify(this.game)) this.game = game;
    this.#isGreeted = this.#mayDraw = true;
    this.#tell();
    await this.#update((kept) => void Object.assign(kept, { game }));
  }

  /** Which of this key's rolls the table should stop for. @param {Command[]} [commands] */
  #ask(commands = []) {
    const { fight, yours, role } = this.view;
    const joining = commands.flatMap(({ kind, who }) => (role === "gm" && kind === "join" && who ? [who] : []));
    return askFor(this.dice, this.game, { ...fight, order: yours }, joining);
  }

  /** Another's move can call for this key's dice, so the table must know beforehand. */
  async #wish() {
    const ask = this.#ask();
    const text = JSON.stringify(ask);
    if (text === this.#wished) return;
    const isKnown = text === JSON.stringify(this.view.asks);
    if (!isKnown) await this.rules.call("table.play", { ask }, MOVE_MS).catch(unlessRefused);
    this.#wished = text;
  }

  /** @param {Letter} move */
  async #deliver(move) {
    const { id, method, params } = move;
    const revision = post.revisionFor(move, this.view);
    const rules = Object.entries({ ...this.view.fight.options, ...params.options });
    const options = params.options && Object.fromEntries(rules.filter(([, value]) => value !== null));
    const rolls = !["table.undo", "table.redo", "table.cancel"].includes(method);
    const sent = { ...params, id, revision, options, ask: rolls ? this.#ask(params.commands) : undefined };
    /** @type {Refusal | undefined} */
    let refusal;
    try {
      this.#see(await this.rules.call(method, sent, post.isPlay(move) ? MOVE_MS : undefined));
    } catch (error) {
      refusal = unlessRefused(error);
      this.#see(await this.call("table.view")); // so that what is on the screen explains it
      const wasOvertaken = this.view.asking || revision !== post.revisionFor(move, this.view);
      if (move.follows && wasOvertaken && ["ask_open", "stale"].includes(refusal.data.code)) return;
    }
    await this.#update((kept) => post.settle(kept, move, refusal));
  }
}

/** @param {unknown} error is thrown on, unless it is the table's answer */
function unlessRefused(error) {
  if (error instanceof Refusal) return error;
  throw error;
}
