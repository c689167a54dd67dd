/** Sharing, as the rest of the page meets it. @import { Desk } from "../desk/types.js" */

import { button, form, h, row, submit } from "../../shared_js/dom.js";
import { IS_SITE } from "../desk/hosting.js";
import { LocalDesk } from "../desk/local.js";
import { connected } from "../desk/rules.js";
import { keepSetting } from "../desk/settings.js";
import { SharedDesk } from "../desk/shared.js";
import { takeLinked } from "../frame/token.js";
import { openDialog } from "../ui/dialog.js";
import { cuePanel, diceTick, fighterChoices } from "./cue.js";
import { watchDoor } from "./door.js";
import { startSharing } from "./handover.js";
import { namesOf, openPlayers } from "./players.js";
import { currentSeat, followSeat, hideKey, leave } from "./seat.js";

const NEEDS_A_SERVICE = [
  "Sharing needs a Knockdown service, and this page runs without one.",
  "Run “knockdown serve --lan” on a computer, and open the page that it names. To take this fight there, export it " +
    "from the menu here, and import it there.",
];

/** The table that the address or this browser names, if there is one. */
export function sharedDesk() {
  followSeat();
  const seat = currentSeat();
  if (!seat) return null;
  const desk = new SharedDesk(seat);
  watchDoor(desk);
  keepLinkedToken(desk);
  addEventListener("hashchange", () => keepLinkedToken(desk));
  return desk;
}

/** A table does without the service's token, but the fight will need it when it comes back. @param {SharedDesk} desk */
async function keepLinkedToken(desk) {
  const token = takeLinked();
  if (!token) return;
  await connected(desk.rules);
  await desk.call("service.hello", { token }).then(
    () => keepSetting("token", token),
    () => {}, // an old link
  );
}

/** Once the panels are on it. @param {SharedDesk} desk */
export function welcome(desk) {
  const isNewTable = history.state?.isNewTable;
  document.getElementById("move")?.prepend(cuePanel(desk));
  if (desk.view.role === "gm") hideKey(desk.seat);
  if (isNewTable) openPlayers(desk);
}

/** @param {LocalDesk} desk */
function offerSharing(desk) {
  if (IS_SITE) return openDialog("Share this fight", () => NEEDS_A_SERVICE.map((text) => h("p", {}, text)));
  const how =
    "Each player scans a code, then acts, defends and rolls on their own phone. They see none of your fighters' numbers.";
  const where = "The fight moves to the service, and comes back to this device when you stop sharing.";
  openDialog("Share this fight", () =>
    form(() => startSharing(desk), h("p", {}, how), h("p", {}, where), row(submit("Start sharing"))),
  );
}

/** @param {SharedDesk} desk */
function openSeat(desk) {
  const { yours } = desk.view;
  openDialog("You at this table", (close) => [
    h("p", {}, yours.length ? `You play ${namesOf(desk.view, yours)}.` : "You have no fighter yet."),
    diceTick(desk),
    h("div", { class: "kd-stack", onclick: close }, fighterChoices(desk)),
    row(button("Leave the table", () => leave(desk.seat), { class: "danger" })),
    h("small", {}, "Your link brings you back."),
  ]);
}

/** For the page's heading. @param {Desk} desk */
export function shareButton(desk) {
  if (desk instanceof LocalDesk) return button("Share", () => offerSharing(desk), { class: "quiet" });
  const shared = /** @type {SharedDesk} */ (desk);
  if (desk.view.role === "player") return button("You", () => openSeat(shared), { class: "quiet" });
  const element = button("Players", () => openPlayers(shared), { class: "quiet" });
  desk.subscribe(({ keys = [] }) => {
    const online = keys.filter((each) => each.online).length;
    element.textContent = keys.length ? `Players ${online}/${keys.length}` : "Players";
    element.title = `${online} of ${keys.length} connected`;
  });
  return element;
}
