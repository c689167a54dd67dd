/* A copy. Edit server/knockdown/shared_js/client.js, then run tools/copy_shared.py. */

/** A JSON-RPC connection to the service that comes back by itself. @import { Greeting, Json } from "./protocol.js" */

import { PROTOCOL, UNAUTHORIZED, WRONG_PROTOCOL } from "./protocol.js";

const REPLY_MS = 20_000;
const OPENING_MS = 10_000;
const PROBE_MS = 5_000;
const FIRST_RETRY_MS = 250;
const SLOWEST_RETRY_MS = 4_000;

/** The service heard the request and said no. Sending it again will not help. */
export class Refusal extends Error {
  /** @param {{code: number, message: string, data?: Json}} error */
  constructor({ code, message, data }) {
    super(message);
    this.code = code;
    this.data = data ?? {};
  }
}

/** No answer came. It is safe to send the request again: the rules keep nothing, and a table knows a move's id. */
export class Unreachable extends Error {}

/** The connection was open, but the reply did not come in time. */
export class Silence extends Unreachable {}

/** Whether it may take seconds. @param {string} method */
export const isLong = (method) => /\.(odds|advise|simulate|compare|even|retell)$/.test(method);

/** @typedef {"connecting" | "connected" | "down" | "blocked" | "token" | "protocol"} Status */

export class ServiceClient {
  /** @type {Status} */
  status = "connecting";
  /** @type {Greeting | null} */
  greeting = null;
  /** What the service or the browser said, when the status is a failure. */
  detail = "";
  /** Hears what the service sends unasked. @type {(method: string, params: any) => void} */
  onPush = () => {};
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void, timer: number}>} */
  #pending = new Map();
  #nextId = 1;
  #retryMs = FIRST_RETRY_MS;
  #retryTimer = 0;

  /**
   * @param {string} url
   * @param {string} token
   * @param {(status: Status) => void} onChange
   */
  constructor(url, token, onChange) {
    this.url = url;
    this.token = token;
    this.onChange = onChange;
  }

  open() {
    this.close();
    let socket;
    try {
      socket = this.#socket = new WebSocket(this.url);
    } catch (error) {
      return this.#become("blocked", String(error)); // a bad address, or mixed content
    }
    this.#retryTimer = window.setTimeout(() => this.#lost("down"), OPENING_MS);
    socket.onopen = () => {
      clearTimeout(this.#retryTimer);
      this.#greet();
    };
    socket.onmessage = (message) => this.#receive(message.data);
    socket.onclose = () => this.#lost("down");
  }

  close() {
    clearTimeout(this.#retryTimer);
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
      this.#socket = null;
    }
    for (const { reject, timer } of this.#pending.values()) {
      clearTimeout(timer);
      reject(new Unreachable("The connection closed."));
    }
    this.#pending.clear();
  }

  /** A socket that is closing takes no calls, but its `close` event can be seconds away. This does not wait for it. */
  noticeClosing() {
    if (this.#socket && this.#socket.readyState >= WebSocket.CLOSING) this.#lost("down");
  }

  /** A socket can die without a word, as when a phone sleeps. This finds out, or else tries again without waiting. */
  probe() {
    if (!this.#socket) this.open();
    else if (!this.#pending.size) this.call("service.hello", { protocol: PROTOCOL }, PROBE_MS).catch(() => {});
  }

  /**
   * @param {string} method
   * @param {Json} [params]
   * @param {number} [patience] after this many milliseconds the connection counts as lost
   * @returns {Promise<any>} rejects with a Refusal or Unreachable
   */
  call(method, params = {}, patience = REPLY_MS) {
    return this.status === "connected"
      ? this.#send(method, params, patience)
      : Promise.reject(new Unreachable("Not connected."));
  }

  /**
   * @param {string} method
   * @param {Json} params
   * @returns {Promise<any>}
   */
  #send(method, params, patience = REPLY_MS) {
    return new Promise((resolve, reject) => {
      if (this.#socket?.readyState !== WebSocket.OPEN) return reject(new Unreachable("Not connected."));
      const id = this.#nextId++;
      const giveUp = () => {
        reject(new Silence("The service did not answer."));
        this.#lost("down");
      };
      this.#pending.set(id, { resolve, reject, timer: window.setTimeout(giveUp, patience) });
      this.#socket.send(JSON.stringify({ jsonrpc: "2.0", id, method, params }));
    });
  }

  async #greet() {
    try {
      /** @type {Greeting} */
      const greeting = await this.#send("service.hello", { protocol: PROTOCOL, token: this.token || null });
      if (!greeting.authorized) return this.#lost("token");
      this.greeting = greeting;
      this.#retryMs = FIRST_RETRY_MS;
      this.#become("connected");
    } catch (error) {
      if (!(error instanceof Refusal)) return;
      const status = error.code === WRONG_PROTOCOL ? "protocol" : error.code === UNAUTHORIZED ? "token" : "down";
      this.#lost(status, error.message);
    }
  }

  /** @param {string} text */
  #receive(text) {
    let reply;
    try {
      reply = JSON.parse(text);
    } catch {
      return this.#lost("down"); // some other program is on that port
    }
    if (reply.method) return this.onPush(reply.method, reply.params);
    // A message too broken to have an id is still answered in its turn.
    const id = reply.id ?? this.#pending.keys().next().value;
    const waiting = this.#pending.get(id);
    if (!waiting) return;
    this.#pending.delete(id);
    clearTimeout(waiting.timer);
    if (reply.error) waiting.reject(new Refusal(reply.error));
    else waiting.resolve(reply.result);
  }

  /** @param {Status} status */
  #lost(status, detail = "") {
    this.close();
    this.#retryTimer = window.setTimeout(() => this.open(), this.#retryMs);
    this.#retryMs = Math.min(2 * this.#retryMs, SLOWEST_RETRY_MS);
    this.#become(status, detail);
  }

  /** @param {Status} status */
  #become(status, detail = "") {
    this.detail = detail;
    if (status === this.status) return;
    this.status = status;
    this.onChange(status);
  }
}
