/** Tests everything that can keep Knockdown from working, and says how to mend it. @import { Finding } from "../hosts/host.js" */

import { nameOf, t } from "../foundry.js";
import { host } from "../hosts/host.js";
import { leadIsCutOff } from "../lead.js";
import { inspect } from "../request.js";
import { description, isReady } from "../service.js";
import { runsAttacks, tellsOfAttacks } from "../settings.js";
import { button, h, row } from "../shared/dom.js";
import { plainError, plainWarnings } from "../shared/plain.js";
import { statusFaults } from "../status-list.js";
import { connection, finding, serviceVersion } from "./check-rules.js";
import { KnockdownWindow, promptly } from "./window.js";

const FOUNDRY_VERSIONS = [13, 14];

export class CheckSetup extends KnockdownWindow {
  /** @override */
  waitsForRules = false;

  /** @override */
  get title() {
    return t("checkSetup.title");
  }

  /** @override */
  async content() {
    const reached = connection();
    /** @param {() => Finding[] | Promise<Finding[]>} check */
    const ifConnected = (check) => reached.then(([first]) => (first?.ok ? check() : []));
    const actor = canvas?.tokens?.controlled[0]?.actor;
    const findings = [
      awaited("rules", reached),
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

const lead = () => (leadIsCutOff() ? [finding(false, "leadCutOff", { name: game.users.activeGM?.name ?? "" })] : []);

function foundryVersion() {
  const { generation } = game.release;
  const known = FOUNDRY_VERSIONS.includes(generation);
  const system = `${game.system.title} ${game.system.version}`;
  return finding(known, known ? "foundry" : "otherFoundry", { generation, system });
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
