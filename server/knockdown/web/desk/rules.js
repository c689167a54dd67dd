/**
 * The page's one way to the rules. Another transport needs only the `Rules` type.
 * @import { Json } from "../../shared_js/protocol.js"
 * @import { Status } from "../../shared_js/client.js"
 *
 * @typedef {object} Rules
 * @property {Status} status
 * @property {string} detail what went wrong, if the status is a failure
 * @property {string[]} games
 * @property {(method: string, params?: Json, patience?: number, signal?: AbortSignal) => Promise<any>} call rejects
 *   with a Refusal, or with Unreachable
 * @property {EventTarget} events `change` when the status does, or which rules answer
 */

import { Chooser } from "../../shared_js/chooser.js";
import { isLong } from "../../shared_js/client.js";
import { HAS_BUILT_IN, IS_SITE } from "./hosting.js";

/** How long the service may take over a move, when the built-in rules are ready to make it instead. */
const STALL_MS = 3_000;

/** The service that the page came from, under whatever path. */
export function socketAddress() {
  const address = new URL("../../ws", import.meta.url);
  return address.href.replace(/^http/, "ws");
}

/** For a fight on this device: the service's, or the built-in ones when that is away. @implements {Rules} */
export class DeviceRules {
  events = new EventTarget();
  #chooser = new Chooser(
    {
      mode: IS_SITE ? "built-in" : "automatic",
      url: socketAddress(),
      token: "",
      worker: HAS_BUILT_IN ? new URL("../../runtime/worker.js", import.meta.url) : null,
      standby: true, // once the service has gone, it is too late to fetch them
    },
    () => this.events.dispatchEvent(new Event("change")),
  );
  /** Each is null on a page that has none. */
  service = this.#chooser.service;
  builtIn = this.#chooser.builtIn;

  get status() {
    return this.#chooser.status;
  }

  get detail() {
    return this.#chooser.detail;
  }

  get using() {
    return this.#chooser.using;
  }

  get games() {
    return this.#chooser.greeting?.rulesets ?? [];
  }

  /** Connects afresh, and settles when the service has answered or failed to. */
  async connect(token = "") {
    if (this.service) this.service.token = token;
    this.#chooser.allowBuiltIn();
    this.#chooser.open();
    while (this.service?.status === "connecting") await changed(this);
  }

  /** @type {Rules["call"]} */
  call = (method, params, _patience, signal) => {
    const { service, builtIn } = this;
    if (service && ((!builtIn && !signal) || method.startsWith("table."))) return service.call(method, params);
    if (!isLong(method))
      return this.#chooser.call(method, params, builtIn?.status === "connected" ? STALL_MS : undefined);
    if (service?.status === "connected") service.probe(); // a long call cannot tell a stall from work
    return this.#chooser.call(method, params, undefined, signal);
  };
}

/** @param {Rules} rules */
export const changed = (rules) =>
  new Promise((resolve) => rules.events.addEventListener("change", resolve, { once: true }));

/** Why something could not be done just now. @param {Rules} rules */
export const whyAway = (rules) => (IS_SITE ? rules.detail : "That needs the service, which is not answering.");

/** Settles once the rules can be called. @param {Rules} rules */
export async function connected(rules) {
  while (rules.status !== "connected") await changed(rules);
}
