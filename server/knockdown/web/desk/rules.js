/**
 * The page's one way to the rules. Another transport needs only the `Rules` type.
 * @import { Json } from "../../shared_js/protocol.js"
 * @import { Status } from "../../shared_js/client.js"
 *
 * @typedef {object} Rules
 * @property {Status} status
 * @property {string} detail what went wrong, if the status is a failure
 * @property {string[]} games
 * @property {(method: string, params?: Json) => Promise<any>} call rejects with a Refusal, or with Unreachable
 * @property {EventTarget} events `change` when the status does
 */

import { ServiceClient } from "../../shared_js/client.js";

/** The service that the page came from, under whatever path. */
export function socketAddress() {
  const address = new URL("../../ws", import.meta.url);
  return address.href.replace(/^http/, "ws");
}

/** @implements {Rules} */
export class ServiceRules {
  events = new EventTarget();
  #client = new ServiceClient(socketAddress(), "", () => this.events.dispatchEvent(new Event("change")));

  get status() {
    return this.#client.status;
  }

  get detail() {
    return this.#client.detail;
  }

  get games() {
    return this.#client.greeting?.rulesets ?? [];
  }

  /**
   * Connects afresh.
   * @param {string} token
   * @returns {Promise<Status>} how that went
   */
  connect(token) {
    Object.assign(this.#client, { token, status: "connecting" });
    return new Promise((resolve) => {
      this.events.addEventListener("change", () => resolve(this.status), { once: true });
      this.#client.open();
    });
  }

  /** @type {Rules["call"]} */
  call = (method, params) => this.#client.call(method, params);
}

/** Settles once the rules can be called. @param {Rules} rules */
export async function connected(rules) {
  while (rules.status !== "connected")
    await new Promise((resolve) => rules.events.addEventListener("change", resolve, { once: true }));
}
