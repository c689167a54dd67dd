/** "Who wins?" for the fight as it stands. @import { Desk } from "../desk/types.js" */

import { newNotebook, whoWins } from "../../shared_js/who-wins.js";
import { openDialog } from "../ui/dialog.js";
import { t } from "../ui/words.js";

/** @type {WeakMap<Desk, ReturnType<typeof newNotebook>>} */
const notebooks = new WeakMap();

/** @param {Desk} desk */
export function openWhoWins(desk) {
  const notebook = notebooks.get(desk) ?? newNotebook();
  notebooks.set(desk, notebook);
  const closing = new AbortController();
  const { view, game, call } = desk;
  const content = () => whoWins({ fight: view.fight, game, notebook, call, t, closed: closing.signal });
  openDialog(t("ahead.title"), content, { onClose: () => closing.abort() });
}
