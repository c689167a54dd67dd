/**
 * The connection to one shared table. It watches the table again whenever it comes back.
 * @import { Json } from "../../shared_js/protocol.js"
 * @import { Rules } from "./rules.js"
 *
 * @typedef {{table: string, key: string}} Seat
 */

import { callAside } from "../../shared_js/chooser.js";
import { Refusal, ServiceClient } from "../../shared_js/client.js";
import { plainError } from "../../shared_js/plain.js";
import { socketAddress } from "./rules.js";
import { setting } from "./settings.js";

const LONG_CALL_MS = 60_000;
const HEARTBEAT_MS = 10_000;
const NO_SUCH_KEY = "It may have been withdrawn, or the table closed.";

/** @implements {Rules} */
export class TableLine {
  events = new EventTarget();
  /** Why this key does not open the table, if it does not. */
  shut = "";
  /** The table's own word on that, which is better than what a later refusal can say. */
  #farewell = "";
  #isWatching = false;
  #client;
  #seat;
  #onView;

  /**
   * @param {Seat} seat
   * @param {(view: Json, isFirst: boolean) => void} onView
   * @param {AbortSignal} signal
   */
  constructor(seat, onView, signal) {
    this.#seat = { table: seat.table, key: seat.key };
    this.#onView = onView;
    const client = new ServiceClient(socketAddress(), seat.key, () => this.#onStatus());
    this.#client = client;
    client.onPush = (method, params) => {
      if (method === "table.changed") onView(params, false);
      if (method !== "table.closed") return;
      this.#farewell = params.plain;
      this.#change(false, this.#farewell);
    };
    const probe = () => {
      if (document.hidden) return;
      if (client.status === "connected" && !this.#isWatching) this.#watch();
      else client.probe();
    };
    const heartbeat = setInterval(probe, HEARTBEAT_MS);
    document.addEventListener("visibilitychange", probe, { signal });
    addEventListener("online", probe, { signal });
    signal.addEventListener("abort", () => {
      clearInterval(heartbeat);
      client.close();
    });
    client.open();
  }

  /** Not `connected` until the view is up to date. */
  get status() {
    if (this.shut) return "token";
    return this.#client.status === "connected" && !this.#isWatching ? "connecting" : this.#client.status;
  }

  get detail() {
    return this.#client.detail;
  }

  get games() {
    return this.#client.greeting?.rulesets ?? [];
  }

  /** A `table` method is given the table and the key. Other long work needs the service's token. @type {Rules["call"]} */
  call = (method, params = {}, patience, signal) => {
    const isTables = method.startsWith("table.");
    const sent = isTables ? { ...params, ...this.#seat } : params;
    if (!signal) return this.#client.call(method, sent, patience);
    const token = (!isTables && setting("token")) || this.#seat.key;
    return callAside({ url: this.#client.url, token }, method, sent, LONG_CALL_MS, signal);
  };

  #onStatus() {
    const { status } = this.#client;
    if (status === "connected") this.#watch();
    else this.#change(false, status === "token" ? this.#farewell || NO_SUCH_KEY : this.shut);
  }

  async #watch() {
    try {
      this.#onView(await this.call("table.watch"), true);
      this.#change(true, "");
    } catch (error) {
      if (!(error instanceof Refusal)) return;
      this.#change(false, this.#farewell || (error.data.code === "no_such_key" ? NO_SUCH_KEY : plainError(error)));
    }
  }

  /** @type {(isWatching: boolean, shut: string) => void} */
  #change(isWatching, shut) {
    [this.#isWatching, this.shut] = [isWatching, shut];
    this.events.dispatchEvent(new Event("change"));
  }
}
