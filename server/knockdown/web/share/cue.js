/**
 * Above the turn: whom the table is waiting for. A player with no fighter chooses one here.
 * @import { Child } from "../../shared_js/dom.js"
 * @import { SharedDesk } from "../desk/shared.js"
 * @import { View } from "../desk/types.js"
 *
 * @typedef {{text: string, note?: string | false, isYours?: boolean}} Cue
 */

import { button, h } from "../../shared_js/dom.js";
import { openAddFighter } from "../roster/index.js";
import { attempt } from "../ui/notices.js";
import { showPanel } from "../ui/panels.js";
import { redrawFor } from "../ui/redraw.js";
import { namesOf, playerName } from "./players.js";

const BUZZ_MS = 150;

/** @type {(view: View) => Cue} */
function playersCue(view) {
  const { ask, asking, yours, legal, fight } = view;
  /** @param {string} text @param {string | null | undefined} who */
  const yoursFor = (text, who) => ({
    text: yours.length > 1 && who && yours.includes(who) ? `${text}: ${namesOf(view, [who])}` : text,
    isYours: true,
  });
  if (ask)
    return yoursFor(
      ask.purpose.startsWith("defense") ? "Your defense" : ask.dice ? "Your roll" : "Your choice",
      ask.who,
    );
  if (!yours.length) return { text: "Who will you play?", isYours: true };
  if (asking) return { text: asking.text.replace(/\.$/, "") };
  if (!fight.round) return { text: "Waiting for the GM to start", note: `You play ${namesOf(view, yours)}.` };
  if (fight.acting && yours.includes(fight.acting)) return yoursFor("Your turn", fight.acting);
  if (!fight.acting) return legal.length ? yoursFor("Your move", null) : { text: "Waiting for the GM" };
  return { text: `Waiting for ${namesOf(view, [fight.acting])}` };
}

/** Only when it is up to a player. @type {(desk: SharedDesk) => Cue | null} */
function gmsCue({ view, game }) {
  const who = view.asking ? view.asking.who : view.fight.acting;
  const holders = (view.keys ?? []).filter(({ fighters }) => fighters.includes(who));
  if (!holders.length || game.purposes.some(({ id, referee }) => referee && id === view.ask?.purpose)) return null;
  const isThere = holders.some(({ online }) => online);
  const note = `${isThere ? "" : "They are not connected. "}You can ${view.asking ? "answer" : "act"} for them.`;
  return { text: `Waiting for ${playerName(view, holders[0])}`, note };
}

/** @type {(desk: SharedDesk) => Child[]} */
export function fighterChoices(desk) {
  const take = (/** @type {string} */ who) => attempt(() => desk.call("table.take", { who }));
  return [
    ...desk.view.offered.map((who) =>
      button(`Play ${namesOf(desk.view, [who])}`, () => take(who), { class: "kd-primary", "data-key": who }),
    ),
    button("Bring my character", () => openAddFighter(desk)),
  ];
}

/** @param {SharedDesk} desk */
export function diceTick(desk) {
  const onchange = () => desk.setDice(box.checked ? "real" : "thrown");
  const box = h("input", { type: "checkbox", name: "real-dice", checked: desk.dice.all === "real", onchange });
  return h("label", { class: "tick" }, box, "I roll my own dice");
}

/** @param {SharedDesk} desk */
export function cuePanel(desk) {
  const [words, choices] = [h("div", { role: "status" }), h("div", { class: "kd-stack" })];
  const element = h("div", { id: "cue" }, words, choices);
  const title = document.title;
  let wasYours = false;
  desk.subscribe((view) => {
    const isPlayer = view.role === "player";
    const cue = isPlayer ? playersCue(view) : gmsCue(desk);
    const isYours = Boolean(cue?.isYours);
    element.hidden = !cue;
    element.classList.toggle("acting", isYours && !view.ask && view.yours.includes(String(view.fight.acting)));
    element.classList.toggle("yours", isYours && Boolean(view.yours.length || view.ask));
    redrawFor(words, cue, () => cue && [h("strong", {}, cue.text), cue.note && h("small", {}, cue.note)]);
    const [mustChoose, isEarly] = [
      isPlayer && !view.yours.length && !view.ask,
      isPlayer && !view.fight.round && !view.ask,
    ];
    choices.hidden = !mustChoose && !isEarly;
    redrawFor(choices, [mustChoose, isEarly, namesOf(view, view.offered), desk.dice.all], () => [
      mustChoose && fighterChoices(desk),
      (mustChoose || isEarly) && diceTick(desk),
    ]);
    document.title = isYours ? `${cue?.text} · ${title}` : title;
    if (isYours && !wasYours) {
      showPanel("move");
      element.scrollIntoView({ block: "nearest" });
      if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(BUZZ_MS);
    }
    wasYours = isYours;
  });
  return element;
}
