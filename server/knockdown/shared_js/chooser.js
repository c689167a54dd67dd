/**
 * The rules from a service or from this browser, whichever the setting and the moment allow. It has the interface of
 * both clients. The rules keep nothing, so a call that one of them drops is simply put to the other.
 * @import { Json } from "./protocol.js"
 * @import { Status } from "./client.js"
 *
 * @typedef {"automatic" | "service" | "built-in"} Mode
 * @typedef {{mode: Mode, url: string, token: string, worker: string | URL | null, standby?: boolean}} Sources `url` is
 *   the service's socket, and `worker` is runtime/worker.js, or null where there is known to be none. `standby` keeps
 *   the Worker running beside a service, for when its files come from that very service.
 */

import { BuiltInClient } from "./built-in.js";
import { isLong, ServiceClient, Unreachable } from "./client.js";
import { VERSION } from "./protocol.js";

/** How long a service may take to say hello before the Worker is started. */
const GRACE_MS = 1_500;
/** A Worker is kept for this long after the service's return, in case that goes again. */
const LINGER_MS = 60_000;
const LONG_CALL_MS = 300_000;
const MOST_TRIES = 5;

/** @param {string} version */
export const isOlder = (version) => version.localeCompare(VERSION, "en", { numeric: true }) < 0;

export class Chooser {
  /** @type {Status} */
  status = "connecting";
  /** Which rules answer, or are loading. @type {"service" | "built-in" | null} */
  using = null;
  detail = "";
  #standby;
  #open = false;
  #allowed = false;
  #running = false;
  #graceOver = false;
  #graceTimer = 0;
  #lingerTimer = 0;
  /** @type {Set<() => void>} */
  #waiting = new Set();

  /**
   * @param {Sources} sources
   * @param {(status: Status) => void} onChange when `status`, `using` or either client's own status changes
   */
  constructor({ mode, url, token, worker, standby = false }, onChange) {
    this.#standby = standby;
    this.onChange = onChange;
    const changed = () => this.#choose(true);
    this.service = mode === "built-in" ? null : new ServiceClient(url, token, changed);
    this.builtIn = mode === "service" || !worker ? null : new BuiltInClient(worker, changed);
  }

  get greeting() {
    return this.#client?.greeting ?? null;
  }

  get #client() {
    return this.using === "built-in" ? this.builtIn : this.service;
  }

  /** Also connects afresh, as after a change to `service.token`. */
  open() {
    this.#open = true;
    this.#graceOver = false;
    clearTimeout(this.#graceTimer);
    this.#graceTimer = window.setTimeout(() => {
      this.#graceOver = true;
      this.#choose();
    }, GRACE_MS);
    if (this.service) this.service.status = "connecting";
    this.service?.open();
    this.#choose();
  }

  close() {
    this.#open = false;
    clearTimeout(this.#graceTimer);
    this.service?.close();
    this.#stopWorker();
    this.#wake();
  }

  probe() {
    this.service?.probe();
    if (this.#running) this.builtIn?.probe();
  }

  /** No Worker is started until this is called, as by the one tab that does the work. */
  allowBuiltIn(allowed = true) {
    this.#allowed = allowed;
    this.#choose();
  }

  /**
   * Waits while the status is `connecting`.
   * @param {string} method
   * @param {Json} [params]
   * @param {number} [patience] with a service
   * @param {AbortSignal} [signal] abandons odds, advice or a simulation
   * @returns {Promise<any>} rejects with a Refusal, the signal's reason, or Unreachable when there are no rules to ask
   */
  async call(method, params = {}, patience = undefined, signal = undefined) {
    for (let tries = 1; ; tries++) {
      this.service?.noticeClosing();
      while (this.#open && this.status === "connecting" && !signal?.aborted) await this.#change(signal);
      signal?.throwIfAborted();
      const client = this.#open && this.status === "connected" && this.#client;
      if (!client) throw new Unreachable(this.detail || "Not connected.");
      try {
        if (client instanceof BuiltInClient) return await client.call(method, params, patience, signal);
        if (isLong(method)) return await callAside(client, method, params, patience ?? LONG_CALL_MS, signal);
        return await client.call(method, params, patience);
      } catch (error) {
        if (!(error instanceof Unreachable) || !this.builtIn || tries === MOST_TRIES) throw error;
      }
    }
  }

  /** @param {AbortSignal} [signal] @returns {Promise<void>} */
  #change(signal) {
    return new Promise((resolve) => {
      this.#waiting.add(resolve);
      signal?.addEventListener("abort", () => resolve());
    });
  }

  #wake() {
    for (const resolve of this.#waiting) resolve();
    this.#waiting.clear();
  }

  #choose(tell = false) {
    if (!this.#open) return;
    const { service, builtIn } = this;
    const serviceWillDo = service?.status === "connected" && !isOlder(service.greeting?.version ?? "");
    const undecided = service?.status === "connecting" && !this.#graceOver && !this.#running;
    this.#keepWorker(Boolean(builtIn) && this.#allowed && !undecided && (this.#standby || !serviceWillDo));
    const [using, status, detail] = this.#best(serviceWillDo);
    const changed = tell || using !== this.using || status !== this.status;
    Object.assign(this, { using, status, detail });
    this.#wake();
    if (changed) this.onChange(status);
  }

  /** @param {boolean} serviceWillDo @returns {[Chooser["using"], Status, string]} */
  #best(serviceWillDo) {
    const { service, builtIn } = this;
    if (serviceWillDo) return ["service", "connected", ""];
    const usable = builtIn?.status === "connected" || builtIn?.status === "connecting";
    if (this.#running && usable) return ["built-in", builtIn.status, ""];
    if (service?.status === "connected") {
      const older = `The service is version ${service.greeting?.version}, and this is ${VERSION}. Update the service.`;
      // Older rules are better than none, but not beside another tab's newer ones.
      return usable ? [null, "protocol", older] : ["service", "connected", ""];
    }
    if (service) return [null, service.status, service.detail];
    return [null, builtIn?.status === "blocked" ? "blocked" : "down", builtIn?.detail ?? ""];
  }

  /** @param {boolean} needed */
  #keepWorker(needed) {
    if (!this.#allowed) return this.#stopWorker();
    clearTimeout(this.#lingerTimer);
    if (needed === this.#running) return;
    this.#running = true;
    if (needed) this.builtIn?.open();
    else this.#lingerTimer = window.setTimeout(() => this.#stopWorker(), LINGER_MS);
  }

  #stopWorker() {
    clearTimeout(this.#lingerTimer);
    this.#running = false;
    this.builtIn?.close();
  }
}

/**
 * A service answers each socket's calls in order. So a long call has a socket of its own, and closing that abandons it.
 * @param {{url: string, token: string}} main
 * @param {string} method
 * @param {Json} params
 * @param {number} patience
 * @param {AbortSignal} [signal]
 */
export function callAside(main, method, params, patience, signal) {
  const aside = new ServiceClient(main.url, main.token, () => {});
  return new Promise((resolve, reject) => {
    aside.onChange = () => aside.call(method, params, patience).then(resolve, reject);
    signal?.addEventListener("abort", () => reject(signal.reason));
    aside.open();
  }).finally(() => aside.close());
}
