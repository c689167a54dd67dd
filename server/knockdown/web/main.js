/** Opens a desk, and puts the panels on it. @import { Desk } from "./desk/types.js" */

import { LocalDesk } from "./desk/local.js";
import { ServiceRules } from "./desk/rules.js";
import { setting } from "./desk/settings.js";
import { bar } from "./frame/bar.js";
import { logPanel } from "./log/index.js";
import { movePanel } from "./move/index.js";
import { rosterPanel } from "./roster/index.js";
import { drawTabs, showPanel } from "./ui/panels.js";
import { guardDoubleTaps } from "./ui/taps.js";

const rules = new ServiceRules();
rules.connect(setting("token") ?? "");
guardDoubleTaps();
drawTabs();

const local = new LocalDesk(rules, setting("game") ?? "gurps");
await local.ready;
export const desk = local;
showPanel(desk.view.fight.order.length ? "move" : "roster");
for (const [id, panel] of Object.entries({ roster: rosterPanel, move: movePanel, log: logPanel, bar }))
  document.getElementById(id)?.replaceChildren(panel(desk));
document.body.dataset.game = desk.game.id;
