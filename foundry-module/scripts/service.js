/**
 * Where a GM's tab gets the rules: from a service, from its own Worker if it is the lead, or else by way of the lead.
 * Players' browsers never call them.
 * @import { Mode } from "./shared/chooser.js"
 * @import { Description, Json } from "./shared/protocol.js"
 * @typedef {"service" | "built-in" | "loading" | "cut off"} Footing how a tab stands with the rules
 * @typedef {{from: Chooser["using"] | "lead", state: "asked" | "heard" | "refused"}} Source
 */

import { introduceFire } from "./catching-fire.js";
import { guarded, ID } from "./foundry.js";
import { host } from "./hosts/host.js";
import { askLead } from "./relay.js";
import { Chooser } from "./shared/chooser.js";
import { Unreachable } from "./shared/client.js";
import { statusesIn } from "./status-list.js";

/** From this file's own address, which has any route prefix, and may be on a host's asset server. */
export const WORKER = new URL("../runtime/worker.js", import.meta.url);

/** @type {Chooser | null} */
export let client = null;
/** The last one heard. @type {Description | null} */
export let description = null;
/** What the lead last said of itself, if it is another tab and answers. @type {Footing | null} */
export let leadFooting = null;
let leading = false;
/** Whose description has been asked for. @type {Source} */
let source = { from: null, state: "asked" };
let onChange = () => {};
/** @type {(() => void)[]} */
const waiting = [];

export const isReady = () => source.state === "heard";

/** Its rules come by way of the lead. */
export const isBorrowing = () => source.from === "lead";

/** It has rules of its own, or as the lead would start the built-in ones, which have not failed it yet. */
export const canLead = () =>
  client?.status === "connected" || ["connecting", "connected"].includes(client?.builtIn?.status ?? "");

export function isLoading() {
  if (source.from) return source.state === "asked";
  if (client?.status === "connecting") return true;
  return leadFooting ? leadFooting === "loading" && Boolean(client?.builtIn) : canLead();
}

/** @returns {Footing} */
export function footing() {
  const using = isBorrowing() ? leadFooting : client?.using;
  return isReady() && using ? using : isLoading() ? "loading" : "cut off";
}

/** Resolves when the rules are ready, or are known not to be coming. */
export async function loaded() {
  while (isLoading()) await new Promise((resolve) => waiting.push(() => resolve(null)));
}

/** @type {(method: string, params?: Json) => Promise<any>} */
export async function call(method, params) {
  if (!client) throw new Unreachable("Not connected.");
  return isBorrowing() ? askLead(method, params) : client.call(method, params);
}

/** As people type it: `localhost:3420`, or the table page's own address. @param {string} typed */
export function socketAddress(typed) {
  const address = typed
    .trim()
    .replace(/^http/i, "ws")
    .replace(/#.*/, "")
    .replace(/\/(rpc)?$/, "");
  const whole = address.includes("://") ? address : `ws://${address}`;
  return whole.endsWith("/ws") ? whole : `${whole}/ws`;
}

/** @param {() => void} changed */
export function connect(changed) {
  client?.close();
  onChange = changed;
  source = { from: null, state: "asked" };
  const sources = {
    mode: /** @type {Mode} */ (game.settings.get(ID, "rules")),
    url: socketAddress(game.settings.get(ID, "address")),
    token: game.settings.get(ID, "token").trim(),
    worker: WORKER,
  };
  client = new Chooser(sources, refresh);
  client.allowBuiltIn(leading);
  client.open();
  refresh();
}

/** @param {boolean} isLead @param {Footing | null} theirs */
export function followLead(isLead, theirs) {
  const same = leading === isLead && leadFooting === theirs;
  [leading, leadFooting] = [isLead, theirs];
  if (!same) client?.allowBuiltIn(isLead);
  if (!same || source.from !== bestSource()) refresh();
}

function bestSource() {
  if (client?.status === "connected") return client.using;
  return client?.builtIn && (leadFooting === "service" || leadFooting === "built-in") ? "lead" : null;
}

function refresh() {
  const from = bestSource();
  if (from !== source.from) {
    source = { from, state: "asked" };
    if (from) guarded(describe)(source);
  }
  tell();
}

function tell() {
  for (const wake of waiting.splice(0)) wake();
  guarded(onChange)();
}

/** Each source is asked afresh, since it may be another version. @param {Source} asked */
async function describe(asked) {
  try {
    /** @type {Description} */
    const heard = await call(`${host.ruleset}.describe`);
    if (asked !== source) return;
    description = heard;
    if (!isBorrowing()) await keepInWorld(heard);
    asked.state = "heard";
  } catch (error) {
    asked.state = "refused";
    if (!(error instanceof Unreachable)) throw error;
    asked.from = null; // so that it is asked again
  } finally {
    tell();
  }
}

/** So that players' clients can register the same statuses. @param {Description} heard */
async function keepInWorld(heard) {
  await introduceFire(heard);
  const conditions = JSON.stringify(statusesIn(heard));
  if (conditions !== game.settings.get(ID, "conditions")) await game.settings.set(ID, "conditions", conditions);
}
