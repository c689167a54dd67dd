/** Tests everything that can keep Knockdown from working, and says how to mend it. @import { Finding } from "../hosts/host.js" */

import { ID, nameOf, t } from "../foundry.js";
import { host } from "../hosts/host.js";
import { isLead, leadIsCutOff } from "../lead.js";
import { inspect } from "../request.js";
import { client, description, isReady } from "../service.js";
import { runsAttacks, tellsOfAttacks } from "../settings.js";
import { Silence } from "../shared/client.js";
import { button, h, row } from "../shared/dom.js";
import { plainError, plainWarnings } from "../shared/plain.js";
import { statusFaults } from "../status-list.js";
import { KnockdownWindow, promptly } from "./window.js";

const DEADLINE_MS = 2500;
const FOUNDRY_VERSIONS = [13, 14];
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** @type {(ok: boolean, key: string, data?: Record<string, string | number>) => Finding} */
const finding = (ok, key, data) => ({ ok, text: t(`check.${key}`, data) });

export class CheckSetup extends KnockdownWindow {
  /** @override */
  get title() {
    return t("checkSetup.title");
  }

  /** @override */
  async content() {
    const reached = connection();
    /** @param {() => Finding[] | Promise<Finding[]>} check */
    const ifConnected = (check) => reached.then(([{ ok }]) => (ok ? check() : []));
    const actor = canvas?.tokens?.controlled[0]?.actor;
    const findings = [
      awaited("service", reached),
      ...[...lead(), foundryVersion(), ...host.check()].map(line),
      awaited("version", ifConnected(serviceVersion)),
      tellsOfAttacks() && awaited("attacks", reached.then(attacks)),
      awaited("statuses", statuses()),
      actor
        ? awaited(
            "sheet",
            ifConnected(() => sheet(actor)),
          )
        : line(finding(false, "noToken")),
    ];
    return [h("ul", { class: "kd-findings" }, findings), row(button(t("check.again"), () => this.render()))];
  }
}

/** @type {(kind: string, verdict: string, text: string) => HTMLElement} */
const item = (kind, verdict, text) => h("li", { class: `kd-${kind}` }, h("strong", {}, verdict), h("span", {}, text));

/** @param {Finding} found */
const line = ({ ok, text }) => item(ok ? "ok" : "failed", t(ok ? "check.ok" : "check.mend"), text);

/**
 * Holds a place in the list until its findings arrive.
 * @param {string} what
 * @param {Promise<Finding[]>} coming
 */
function awaited(what, coming) {
  const place = item("checking", "…", t(`check.checking.${what}`));
  coming
    .catch((error) => [{ ok: false, text: plainError(error) }])
    .then((found) => place.replaceWith(...found.map(line)));
  return place;
}

/** @returns {Promise<Finding[]>} the first says whether the service answers */
async function connection() {
  const address = client?.url ?? "";
  if (!client || !URL.canParse(address)) return [finding(false, "badAddress", { address })];
  if (isReady()) {
    // An open socket proves nothing: a frozen program keeps its sockets.
    const error = await client.call("service.hello", {}, DEADLINE_MS).then(
      () => null,
      (error) => error,
    );
    if (!error) return [finding(true, "connected", { address })];
    if (error instanceof Silence) return [finding(false, "hung", { address })];
  }
  // A fetch, unlike a socket, makes Chrome ask for its local network permission.
  const health = await fetchHealth(address, "cors");
  const answers = health === "answers";
  if (answers && client.status === "down") client.open();
  for (let tries = 0; answers && tries < 10 && !isReady(); tries++) await new Promise((done) => setTimeout(done, 100));
  if (answers && isReady()) return [finding(true, "connected", { address })];
  if (client.status === "token") return [finding(false, "token")];
  if (client.status === "protocol") return [finding(false, "protocol", { detail: client.detail })];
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

const lead = () =>
  leadIsCutOff && !isLead() ? [finding(false, "leadCutOff", { name: game.users.activeGM?.name ?? "" })] : [];

function foundryVersion() {
  const { generation } = game.release;
  const known = FOUNDRY_VERSIONS.includes(generation);
  const system = `${game.system.title} ${game.system.version}`;
  return finding(known, known ? "foundry" : "otherFoundry", { generation, system });
}

function serviceVersion() {
  const [module, service] = [game.modules.get(ID)?.version ?? "", client?.greeting?.version ?? ""];
  return [finding(module === service, module === service ? "sameVersion" : "otherVersion", { module, service })];
}

/** Off is a choice, and so no fault. @returns {Finding[]} */
function attacks() {
  if (!runsAttacks()) return [finding(true, "attacksOff")];
  return [finding(true, "attacksOn"), ...(host.checkRolls?.(isReady() ? description : null) ?? [])];
}

async function statuses() {
  const faults = await statusFaults();
  return [finding(!faults.length, faults.length ? "missingStatuses" : "statuses", { ids: faults.join(", ") })];
}

/** @type {(actor: Actor) => Promise<Finding[]>} */
async function sheet(actor) {
  const name = nameOf(actor);
  try {
    const now = await promptly(inspect(actor));
    const read = now.traits.map((trait) => [trait.name, trait.level].filter(Boolean).join(" ")).join(", ");
    return [
      finding(true, read ? "sheetWithTraits" : "sheet", { name, traits: read }),
      ...plainWarnings(now).map((text) => ({ ok: false, text })),
    ];
  } catch (error) {
    return [finding(false, "badSheet", { name, error: plainError(error) })];
  }
}
