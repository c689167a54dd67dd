/**
 * The part of Check set-up that says which rules are in use, or why none are.
 * @import { Finding } from "../hosts/host.js"
 * @import { ServiceClient } from "../shared/client.js"
 */

import { ID, t } from "../foundry.js";
import { client, footing, isBorrowing, isReady, leadFooting, loaded, WORKER } from "../service.js";
import { USUAL_ADDRESS } from "../settings.js";
import { Silence } from "../shared/client.js";

const DEADLINE_MS = 2500;
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** @type {(ok: boolean, key: string, data?: Record<string, string | number>) => Finding} */
export const finding = (ok, key, data) => ({ ok, text: t(`check.${key}`, data) });

/** @returns {Promise<Finding[]>} the first says whether there are rules to ask */
export async function connection() {
  if (!client) return [];
  const { service, builtIn } = client;
  if (builtIn) await loaded();
  if (service && (!builtIn || client.using === "service")) {
    const found = await serviceFindings(service);
    if (found[0].ok) await loaded();
    return found;
  }
  if (isReady()) {
    const inUse = isBorrowing() ? `lead.${footing()}` : "builtIn";
    return [finding(true, inUse), ...(service ? passedOver(service) : [])];
  }
  if (leadFooting && builtIn?.status === "connecting") return [finding(false, "notLead")];
  const absent = builtIn?.status === "down" && (await fetch(WORKER).catch(() => null))?.status === 404;
  const fault = absent
    ? finding(false, service ? "noBuiltIn" : "onlyBuiltIn")
    : { ok: false, text: builtIn?.detail ?? "" };
  if (!service || !(absent || isWanted(service))) return [fault];
  const found = await serviceFindings(service);
  if (found[0].ok) await loaded();
  return found[0].ok ? found : [fault, ...found];
}

/** Whether there is any sign that this GM has a service. @param {ServiceClient} service */
const isWanted = ({ url, token, greeting, status }) =>
  url !== USUAL_ADDRESS || Boolean(token || greeting) || status === "token" || status === "protocol";

/** Why the service is not the one in use. @param {ServiceClient} service @returns {Finding[]} */
function passedOver(service) {
  if (service.status === "token") return [finding(false, "token")];
  if (service.status === "protocol") return [finding(false, "protocol", { detail: service.detail })];
  if (service.status === "connected") return [finding(true, "olderService", versions())];
  return isWanted(service) ? [finding(true, "serviceAway", { address: service.url })] : [];
}

const versions = () => ({
  module: game.modules.get(ID)?.version ?? "",
  service: client?.service?.greeting?.version ?? "",
});

/** @returns {Finding[]} */
export function serviceVersion() {
  const both = versions();
  const same = both.module === both.service;
  return client?.using === "service" ? [finding(same, same ? "sameVersion" : "otherVersion", both)] : [];
}

/** @param {ServiceClient} service @returns {Promise<Finding[]>} the first says whether it answers */
async function serviceFindings(service) {
  const address = service.url;
  if (!URL.canParse(address)) return [finding(false, "badAddress", { address })];
  const isOpen = () => service.status === "connected";
  if (isOpen()) {
    // An open socket proves nothing: a frozen program keeps its sockets.
    const error = await service.call("service.hello", {}, DEADLINE_MS).then(
      () => null,
      (error) => error,
    );
    if (!error) return [finding(true, "connected", { address })];
    if (error instanceof Silence) return [finding(false, "hung", { address })];
  }
  // A fetch, unlike a socket, makes Chrome ask for its local network permission.
  const health = await fetchHealth(address, "cors");
  const answers = health === "answers";
  if (answers && service.status === "down") service.open();
  for (let tries = 0; answers && tries < 10 && !isOpen(); tries++) await new Promise((done) => setTimeout(done, 100));
  if (answers && isOpen()) return [finding(true, "connected", { address })];
  if (service.status === "token") return [finding(false, "token")];
  if (service.status === "protocol") return [finding(false, "protocol", { detail: service.detail })];
  if (answers) return [finding(false, "noSocket", { address })];
  if (health === "fails" && (await fetchHealth(address, "no-cors")) === "answers") {
    return [finding(false, "origin", { origin: location.origin })];
  }
  return [
    finding(false, health === "silent" ? "silent" : "down", { address }),
    ...browserBlocks(location, new URL(address)).map((key) => finding(false, key)),
  ];
}

/**
 * @param {string} address
 * @param {RequestMode} mode with `no-cors`, any answer at all counts
 * @returns {Promise<"answers" | "fails" | "silent">}
 */
async function fetchHealth(address, mode) {
  const url = address.replace(/^ws/, "http").replace(/\/ws$/, "/health");
  const signal = AbortSignal.timeout(DEADLINE_MS);
  const response = await fetch(url, { mode, signal }).catch(() => null);
  if (!response) return signal.aborted ? "silent" : "fails";
  return response.ok || mode !== "cors" ? "answers" : "fails";
}

/**
 * What a browser is known to do to this pair of addresses.
 * @param {{protocol: string, hostname: string}} page
 * @param {URL} service
 */
export function browserBlocks(page, service) {
  const [secure, local] = [page.protocol === "https:", LOOPBACK.test(service.hostname)];
  if (service.protocol === "wss:") return ["certificate"];
  if (secure) return local ? ["localPermission", "safari"] : ["mixedContent"];
  return local && !LOOPBACK.test(page.hostname) ? ["insecurePage"] : [];
}
