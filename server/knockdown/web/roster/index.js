/** Who is in the fight, in the order of turns. @import { Desk, View } from "../desk/types.js" */

import { button, h } from "../../shared_js/dom.js";
import { openWhoWins } from "../ahead/index.js";
import { attempt } from "../ui/notices.js";
import { showPanel } from "../ui/panels.js";
import { redraw, redrawFor } from "../ui/redraw.js";
import { openAddFighter } from "./add.js";
import { figures, isOut } from "./card.js";
import { openOrder } from "./order.js";
import { openSheet } from "./sheet.js";
import { openTime } from "./time.js";

export { addFiles, openAddFighter } from "./add.js";
export { openHouseRules } from "./house-rules.js";

const SIDE_COLORS = 4; // in roster.css

/** @type {(desk: Desk) => Element} */
export function rosterPanel(desk) {
  const [tools, welcome] = [h("div", { class: "tools" }), h("div", { class: "welcome" })];
  const list = h("ol", { class: "fighters" });
  /** Kept, so that a move redraws only those whom it touched. @type {Map<string, HTMLElement>} */
  const cards = new Map();
  let acting = desk.view.fight.acting;

  desk.subscribe((view) => {
    const { order, fighters } = view.fight;
    const isGm = view.role === "gm";
    redrawFor(tools, [isGm, Math.min(2, order.length)], () => toolsFor(desk, isGm, order.length));
    redrawFor(welcome, [isGm, !order.length], () => !order.length && invitation(desk, isGm));
    // By joining, so that a side keeps its colour when the order changes.
    const sides = [...new Set(Object.values(fighters).map(({ side }) => side))].filter(Boolean);
    for (const who of cards.keys()) if (!order.includes(who)) cards.delete(who);
    const now = order.map((who) => {
      const card = cards.get(who) ?? h("li", { "data-key": who });
      cards.set(who, card);
      drawCard(desk, view, who, card);
      card.dataset.side = fighters[who].side ? String(sides.indexOf(fighters[who].side) % SIDE_COLORS) : "";
      return card;
    });
    if (now.length !== list.children.length || now.some((card, at) => card !== list.children[at])) redraw(list, now);
    if (view.fight.acting !== acting) cards.get(String(view.fight.acting))?.scrollIntoView({ block: "nearest" });
    acting = view.fight.acting;
  });
  return h("div", { class: "roster" }, h("div", { class: "top" }, h("h2", {}, "Fighters"), tools), welcome, list);
}

/** @type {(desk: Desk, view: View, who: string, card: HTMLElement) => void} */
function drawCard(desk, { fight, role, yours, offered }, who, card) {
  const [fighter, isActing] = [fight.fighters[who], who === fight.acting];
  const isYours = role === "player" && yours.includes(who);
  const note = isYours ? "yours" : offered.includes(who) && "offered";
  card.className = ["card fighter", isActing && "acting", isOut(fighter) && "out"].filter(Boolean).join(" ");
  card.ariaCurrent = isActing ? "true" : null;
  redrawFor(card, [fighter, isActing, role, note], () => [
    h(
      "div",
      { class: "who" },
      h("h3", {}, role === "gm" || isYours ? button(fighter.name, () => openSheet(desk, who)) : fighter.name),
      isActing && h("b", { class: "acts" }, "Acting "),
      h("small", {}, [fighter.side, note].filter(Boolean).join(", ")),
    ),
    figures(desk.game, fighter),
  ]);
}

/** @type {(desk: Desk, isGm: boolean, count: number) => (HTMLElement | false)[]} */
function toolsFor(desk, isGm, count) {
  const add = { class: "small", "aria-label": "Add a fighter" };
  return [
    isGm && count > 1 && button("Who wins?", () => openWhoWins(desk), { class: "small" }),
    isGm && count > 0 && button("Time", () => openTime(desk), { class: "small" }),
    isGm && count > 1 && button("Order", () => openOrder(desk), { class: "small" }),
    isGm && count > 0 && button("Add", () => openAddFighter(desk), add),
  ];
}

/** @type {(desk: Desk, isGm: boolean) => HTMLElement} */
function invitation(desk, isGm) {
  if (!isGm) return h("p", { class: "muted" }, "Nobody has joined yet.");
  const samples = () => desk.call("character.samples", { ruleset: desk.game.id });
  const title = h("small", {}, "Ready to play.");
  samples().then(
    ({ fight }) => title.replaceChildren(`${fight.title}.`),
    () => {}, // the button will say what is wrong
  );
  const play = async () => {
    await desk.play((await samples()).fight.commands, { label: "The sample fight" });
    showPanel("move");
  };
  return h(
    "div",
    { class: "card kd-stack" },
    h("p", {}, "Nobody is here yet. Add your own fighters, or see how a fight goes first."),
    button("Try a sample fight", () => attempt(play), { class: "kd-primary" }),
    title,
    button("Add a fighter", () => openAddFighter(desk)),
  );
}
