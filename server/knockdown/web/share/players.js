/**
 * The GM's list of players: who is connected, invitations, and the fighters on offer.
 * @import { Child } from "../../shared_js/dom.js"
 * @import { Json } from "../../shared_js/protocol.js"
 * @import { SharedDesk } from "../desk/shared.js"
 * @import { View } from "../desk/types.js"
 */

import { Unreachable } from "../../shared_js/client.js";
import { button, fill, form, h, row, submit } from "../../shared_js/dom.js";
import { plainError } from "../../shared_js/plain.js";
import { randomId } from "../desk/outbox.js";
import { keepSetting, setting } from "../desk/settings.js";
import { confirmed, openDialog } from "../ui/dialog.js";
import { redrawFor } from "../ui/redraw.js";
import { stopSharing } from "./handover.js";
import { linksFor, loopbackWarning, openLink } from "./link.js";
import { leave, ownSeat } from "./seat.js";

/** @typedef {(action: () => unknown) => () => Promise<void>} Guard shows in the dialog what the action throws */

/** @type {(view: View, ids: string[]) => string} */
export const namesOf = ({ fight }, ids) => ids.map((who) => fight.fighters[who].name).join(", ");

/** @type {(view: View, player: Json) => string} */
export const playerName = (view, { name, fighters }) => name || namesOf(view, fighters) || "A player";

/** @param {unknown} error */
const worded = (error) =>
  error instanceof Unreachable ? "The service is not answering. Try again when it is back." : plainError(error);

/** The service stores no key, so only the browser that made one can show it again. @param {string} invite */
const keptKey = (invite) => setting(`invite.${invite}`);

/** The view with a new player in it can come before their key does. */
const invited = new EventTarget();

/** @type {(desk: SharedDesk, invite: string, name: string) => Promise<void>} */
function showLink(desk, invite, name) {
  const note = "Each player needs a link of their own.";
  return openLink(desk, String(keptKey(invite)), { title: `Link for ${name}`, note, invite });
}

/** @type {(desk: SharedDesk, player: {name: string, fighters: string[]}, id?: string) => Promise<void>} */
async function invitePlayer(desk, { name, fighters }, id = randomId()) {
  const { invite, key } = await desk.call("table.invite", { id, name, fighters });
  keepSetting(`invite.${invite}`, key);
  invited.dispatchEvent(new Event("kept"));
  await showLink(desk, invite, name || namesOf(desk.view, fighters) || "a player");
}

/** @type {(desk: SharedDesk, player: Json, guard: Guard) => HTMLElement} */
function playerRow(desk, player, guard) {
  const { invite, fighters, online } = player;
  const name = playerName(desk.view, player);
  const withdraw = async () => {
    const detail = "Their link stops working at once. Their fighters stay in the fight, and are yours to play.";
    if (await confirmed(`Withdraw the key of ${name}?`, "Withdraw", { detail }))
      await desk.call("table.withdraw", { invite });
  };
  /** @type {(label: string, action: () => unknown, kind?: string) => HTMLElement} */
  const small = (label, action, kind = "") =>
    button(label, guard(action), { class: `small ${kind}`, "aria-label": `${label}: ${name}` });
  const plays = fighters.length ? player.name && `Plays ${namesOf(desk.view, fighters)}` : "No fighter yet";
  return h(
    "li",
    { "data-key": invite },
    h(
      "div",
      {},
      h("strong", {}, name),
      " ",
      h("span", { class: online ? "chip good" : "chip" }, online ? "Connected" : "Away"),
      plays && h("small", {}, plays),
    ),
    keptKey(invite)
      ? small("Link", () => showLink(desk, invite, name))
      : small("New link", () => invitePlayer(desk, { name: player.name, fighters })),
    small("Withdraw", withdraw, "danger"),
  );
}

/** @param {View} view */
const unheld = ({ fight, keys = [] }) =>
  fight.order.filter((who) => !keys.some(({ fighters }) => fighters.includes(who)));

/** @param {SharedDesk} desk */
function inviteForm(desk) {
  const name = h("input", { name: "player", maxlength: 100, autocomplete: "off", placeholder: "Optional" });
  const plays = h("select", { name: "plays" });
  let attempt = randomId(); // so that trying again after a lost reply makes no second key
  const renew = () => {
    attempt = randomId();
  };
  const invite = async () => {
    const player = { name: name.value.trim(), fighters: plays.value ? [plays.value] : [] };
    await invitePlayer(desk, player, attempt).catch((error) => Promise.reject(new Error(worded(error))));
    [name.value, plays.value] = ["", ""];
    renew();
  };
  const element = form(
    invite,
    h(
      "div",
      { class: "share-pair", oninput: renew },
      h("label", { class: "share-field" }, "Player's name", name),
      h("label", { class: "share-field" }, "Plays", plays),
    ),
    row(submit("Invite a player")),
  );
  /** @param {View} view */
  const draw = (view) => {
    const [free, was] = [unheld(view).map((who) => [who, view.fight.fighters[who].name]), plays.value];
    redrawFor(plays, free, () =>
      [["", "Their choice"], ...free].map(([value, label]) => h("option", { value, selected: value === was }, label)),
    );
  };
  return { element, draw };
}

/** @type {(desk: SharedDesk, guard: Guard, region: Element) => Child[]} */
function offers(desk, guard, region) {
  const boxes = () => [...region.querySelectorAll("input")];
  const offer = async () => {
    try {
      await desk.call("table.offer", { fighters: boxes().flatMap(({ checked, value }) => (checked ? [value] : [])) });
    } catch (error) {
      for (const box of boxes()) box.checked = desk.view.offered.includes(box.value);
      throw error;
    }
  };
  const { offered, fight } = desk.view;
  const ticks = unheld(desk.view).map((value) => {
    const box = {
      type: "checkbox",
      "data-key": value,
      value,
      checked: offered.includes(value),
      onchange: guard(offer),
    };
    return h("label", { class: "tick" }, h("input", box), fight.fighters[value].name);
  });
  if (!ticks.length) return [];
  return [h("fieldset", { class: "share-offers" }, h("legend", {}, "Any player may take"), ticks)];
}

/** @param {SharedDesk} desk */
export function openPlayers(desk) {
  const [warning, list, offered] = [h("div", { hidden: true }), h("ul", { class: "share-players" }), h("div")];
  const problem = h("p", { class: "kd-problem", role: "alert" });
  /** @type {Guard} */
  const guard = (action) => async () => {
    problem.textContent = "";
    try {
      await action();
    } catch (error) {
      problem.textContent = worded(error);
      problem.scrollIntoView({ block: "nearest" });
    }
  };
  const inviting = inviteForm(desk);
  const allow = () =>
    desk.call("table.allow", { advice: advice.checked }).catch((error) => {
      advice.checked = Boolean(desk.view.advice);
      throw error;
    });
  /** @type {HTMLInputElement} */
  const advice = h("input", { type: "checkbox", onchange: guard(allow) });
  const draw = () => {
    const { view } = desk;
    const { keys = [], fight } = view;
    const names = fight.order.map((who) => [who, fight.fighters[who].name]);
    list.hidden = !keys.length;
    redrawFor(list, [keys, names, keys.map(({ invite }) => !keptKey(invite))], () =>
      keys.map((player) => playerRow(desk, player, guard)),
    );
    redrawFor(offered, [unheld(view), names], () => offers(desk, guard, offered));
    for (const box of offered.querySelectorAll("input")) box.checked = view.offered.includes(box.value);
    advice.checked = Boolean(view.advice);
    inviting.draw(view);
  };
  const unsubscribe = desk.subscribe(draw);
  invited.addEventListener("kept", draw);
  const stop = () => {
    unsubscribe();
    invited.removeEventListener("kept", draw);
  };
  guard(async () => {
    warning.hidden = (await linksFor(desk, desk.seat.key)).reachable;
    fill(warning, loopbackWarning());
  })();
  const note = "This link is the GM's: it shows everything, and can change everything. Keep it from the players.";
  const secondDevice = () => openLink(desk, desk.seat.key, { title: "The GM's own link", note });
  const content = () => [
    warning,
    list,
    inviting.element,
    offered,
    h("label", { class: "tick" }, advice, "Players may ask for advice, which hints at a foe’s armor and health"),
    row(
      button("Open on another device", guard(secondDevice)),
      ownSeat()?.key !== desk.seat.key && button("Leave on this device", () => leave(desk.seat)),
      button(
        "Stop sharing",
        guard(() => stopSharing(desk)),
        { class: "danger" },
      ),
    ),
    problem,
  ];
  openDialog("Players", content, { onClose: stop });
  if (!desk.view.keys?.length) return;
  /** @type {HTMLElement | null} */ (list.querySelector("button"))?.focus();
}
