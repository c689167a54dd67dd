/* A copy. Edit server/knockdown/shared_js/built-in.js, then run tools/copy_shared.py. */

/**
 * The rules in a Worker of this browser, with the same interface as the service's client.
 * @import { Greeting, Json } from "./protocol.js"
 * @import { Status } from "./client.js"
 *
 * @typedef {object} Call
 * @property {string} text
 * @property {boolean} long
 * @property {boolean} sent
 * @property {boolean} suspect it was with a Worker that died
 * @property {(result: any) => void} resolve
 * @property {(error: Error) => void} reject
 */

import { isLong, Refusal, Unreachable } from "./client.js";
import { INTERNAL_ERROR, PROTOCOL } from "./protocol.js";

/** `start` includes the download. A Worker with calls to answer is asked for a sign of life each `tick`. */
const TIMES = { start: 180_000, hang: 20_000, tick: 2_000, firstRetry: 5_000, slowestRetry: 120_000 };
const HELLO = JSON.stringify({ id: 0, jsonrpc: "2.0", method: "service.hello", params: { protocol: PROTOCOL } });
const NO_WASM =
  "This browser cannot run the built-in rules, because it has no WebAssembly or has it switched off. " +
  "Use another browser, or the Knockdown service.";
const MISSING = "The built-in rules are missing or incomplete. Reload, and if that fails, install Knockdown again.";
const TOO_SLOW = "The built-in rules did not finish loading. Check the connection, and reload.";
const KILLER = "The built-in rules crashed or hung twice on this request, so it was dropped. Nothing has changed.";

export class BuiltInClient {
  /** `blocked` if this browser cannot run them, and `down` if they did not load. @type {Status} */
  status = "connecting";
  /** @type {Greeting | null} */
  greeting = null;
  /** A sentence for the user, when the status is a failure. */
  detail = "";
  /** @type {Worker | null} */
  #worker = null;
  #blob = "";
  #ready = false;
  /** @type {Map<number, Call>} */
  #calls = new Map();
  #nextId = 1;
  /** Counted in ticks and not by the clock, which runs on while a laptop sleeps. */
  #silentMs = 0;
  #timer = 0;
  #retryMs = 0;

  /**
   * @param {string | URL} url of runtime/worker.js
   * @param {(status: Status) => void} onChange
   * @param {Partial<typeof TIMES>} [times]
   */
  constructor(url, onChange, times = {}) {
    this.url = new URL(url, document.baseURI);
    this.onChange = onChange;
    this.times = { ...TIMES, ...times };
  }

  /** Starts the Worker. Calls may be made at once, and wait for it. */
  open() {
    this.#stop();
    if (typeof WebAssembly !== "object") return this.#fail("blocked", NO_WASM);
    try {
      this.#worker = new Worker(this.#script(), { type: "module", name: "Knockdown" });
    } catch (error) {
      return this.#fail("blocked", `This browser would not start the built-in rules. ${error}`);
    }
    this.#worker.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#worker.onerror = (event) => {
      event.preventDefault();
      if (this.#ready) this.#died(event.message);
      else this.#fail("down", MISSING);
    };
    this.#worker.postMessage(HELLO);
    this.#timer = window.setInterval(() => this.#watch(), this.times.tick);
  }

  close() {
    this.#stop();
    this.#rejectAll("The built-in rules were stopped.");
    if (this.status === "connected") this.status = "connecting";
  }

  /** Tries again now, if they did not load. */
  probe() {
    if (!this.#worker && this.status === "down") this.open();
  }

  /**
   * @param {string} method
   * @param {Json} [params]
   * @param {number} [_patience] not needed: a Worker that is only busy still gives signs of life
   * @param {AbortSignal} [signal] abandons the call
   * @returns {Promise<any>} rejects with a Refusal, Unreachable, or the signal's reason
   */
  call(method, params = {}, _patience = undefined, signal = undefined) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (!this.#worker) throw new Unreachable(this.detail || "The built-in rules are not running.");
      const id = this.#nextId++;
      // rpc/worker.py looks for the id at the very start, and for these exact words to abandon it.
      const text = JSON.stringify({ id, jsonrpc: "2.0", method, params });
      this.#calls.set(id, { text, long: isLong(method), sent: false, suspect: false, resolve, reject });
      signal?.addEventListener("abort", () => {
        if (!this.#calls.delete(id)) return;
        this.#worker?.postMessage(JSON.stringify({ jsonrpc: "2.0", method: "worker.abandon", params: { id } }));
        reject(signal.reason);
        this.#send();
      });
      this.#send();
    });
  }

  /** A Worker's own script must be of the page's origin, but what that imports need not be. */
  #script() {
    if (this.url.origin === location.origin) return this.url;
    const script = `import ${JSON.stringify(this.url.href)};`;
    this.#blob ||= URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    return this.#blob;
  }

  /** Suspects go one at a time, to find which of them kills the Worker. Nothing waits for a long one. */
  #send() {
    if (!this.#ready) return;
    const calls = [...this.#calls.values()];
    const suspects = calls.filter((call) => call.suspect);
    const quick = suspects.find((call) => !call.long);
    const suspect = suspects.find((call) => call.sent) ?? quick ?? suspects[0];
    for (const call of calls) {
      if (call.sent || (call.suspect ? call !== suspect : quick)) continue;
      call.sent = true;
      this.#worker?.postMessage(call.text);
    }
  }

  /** @param {{id: number, result?: any, error?: {code: number, message: string, data?: Json}}} reply */
  #receive({ id, result, error }) {
    this.#silentMs = 0;
    if (!this.#ready) {
      if (error) return this.#fail(error.data?.code === "unsupported" ? "blocked" : "down", error.message);
      this.#ready = true;
      this.#retryMs = 0;
      this.greeting = result;
      this.#become("connected");
    }
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    if (error) call?.reject(new Refusal(error));
    else call?.resolve(result);
    this.#send();
  }

  #watch() {
    if (this.#ready && !this.#calls.size) {
      this.#silentMs = 0;
      return;
    }
    this.#silentMs += this.times.tick;
    if (!this.#ready) {
      if (this.#silentMs > this.times.start) this.#fail("down", TOO_SLOW);
    } else if (this.#silentMs > this.times.hang) this.#died("They did not answer.");
    else this.#worker?.postMessage(HELLO);
  }

  /** The status stays as it is: to a caller, this is only a slow reply. @param {string} cause */
  #died(cause) {
    console.warn(`Knockdown is starting its built-in rules again. ${cause}`);
    for (const [id, call] of this.#calls) {
      if (!call.sent) continue;
      if (call.suspect) {
        this.#calls.delete(id);
        call.reject(new Refusal({ code: INTERNAL_ERROR, message: KILLER, data: { code: "crashed" } }));
      }
      call.suspect = true;
    }
    this.open();
  }

  /** @param {Status} status @param {string} detail */
  #fail(status, detail) {
    this.#stop();
    this.#rejectAll(detail);
    if (status === "down") {
      this.#retryMs = Math.min(2 * this.#retryMs || this.times.firstRetry, this.times.slowestRetry);
      this.#timer = window.setTimeout(() => this.open(), this.#retryMs);
    }
    this.#become(status, detail);
  }

  #stop() {
    clearInterval(this.#timer);
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = null;
    this.#ready = false;
    this.#silentMs = 0;
    for (const call of this.#calls.values()) call.sent = false;
  }

  /** @param {string} why */
  #rejectAll(why) {
    for (const call of this.#calls.values()) call.reject(new Unreachable(why));
    this.#calls.clear();
  }

  /** @param {Status} status */
  #become(status, detail = "") {
    this.detail = detail;
    if (status === this.status) return;
    this.status = status;
    this.onChange(status);
  }
}
