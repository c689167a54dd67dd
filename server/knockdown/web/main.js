/**
 * Opens a desk, and puts the panels on it.
 * @import { Desk } from "./desk/types.js"
 *
 * @typedef {object} Page what the menu needs of the page around it
 * @property {import("./desk/rules.js").Rules} rules
 * @property {(desk: Desk) => void} sitAt
 */

import { h } from "../shared_js/dom.js";
import { IS_SITE } from "./desk/hosting.js";
import { LocalDesk } from "./desk/local.js";
import { connected, DeviceRules } from "./desk/rules.js";
import { keepSetting, setting } from "./desk/settings.js";
import { bar } from "./frame/bar.js";
import { takeDroppedFiles } from "./frame/fight-files.js";
import { tools } from "./frame/menu.js";
import { workOffline } from "./frame/offline.js";
import { showRulesInUse } from "./frame/rules-in-use.js";
import { signIn } from "./frame/token.js";
import { watchDesk, watchRules } from "./frame/troubles.js";
import { logPanel } from "./log/index.js";
import { movePanel } from "./move/index.js";
import { rosterPanel } from "./roster/index.js";
import { sharedDesk, welcome } from "./share/index.js";
import { drawTabs, followFight } from "./ui/panels.js";
import { redraw } from "./ui/redraw.js";
import { guardDoubleTaps } from "./ui/taps.js";

const FIRST_GAME = "gurps";
const shared = IS_SITE ? null : sharedDesk();
export const rules = shared?.rules ?? new DeviceRules();
/** @type {Page} */
const page = { rules, sitAt };

/** The one that is on the screen. @type {Desk | undefined} */
export let desk;

/** @param {Desk} next */
function sitAt(next) {
  desk?.close();
  desk = next;
  if (next instanceof LocalDesk) keepSetting("game", next.ruleset);
  const parts = { tools: () => tools(next, page), roster: rosterPanel, move: movePanel, log: logPanel, bar };
  for (const [id, part] of Object.entries(parts)) mount(id, part, next);
  followFight(next);
  watchDesk(next, rules);
  takeDroppedFiles(next, page);
  document.body.dataset.game = next.game.id;
}

/**
 * One part that cannot be drawn must leave the rest, and above all the menu and Undo.
 * @type {(id: string, part: (desk: Desk) => Element, desk: Desk) => void}
 */
function mount(id, part, desk) {
  const region = /** @type {Element} */ (document.getElementById(id));
  try {
    redraw(region, part(desk));
  } catch (error) {
    const text = "This part of the fight cannot be shown. Undo the last move and reload, or use the menu to export it.";
    redraw(region, h("p", { class: "kd-problem" }, text));
    reportError(error);
  }
}

/** @param {string} game */
async function start(game) {
  const local = new LocalDesk(rules, game);
  await Promise.race([local.ready, connected(rules)]);
  if (!rules.games.length || rules.games.includes(game)) return local.ready.then(() => sitAt(local));
  local.close();
  await start(FIRST_GAME);
}

guardDoubleTaps();
drawTabs();
watchRules(rules);
if (rules instanceof DeviceRules) {
  showRulesInUse(rules);
  if (IS_SITE) {
    rules.connect();
    workOffline(rules, () => !(desk instanceof LocalDesk && desk.trouble));
  } else signIn(rules);
  start(setting("game") ?? FIRST_GAME);
}
shared?.ready.then(() => {
  sitAt(shared);
  welcome(shared);
});
