/** The Turn panel: whose turn it is, what they can do, and what is being waited for. @import { Desk } from "../desk/types.js" */

import { button, form, h, row } from "../../shared_js/dom.js";
import { confirmed } from "../ui/dialog.js";
import { shortcut } from "../ui/keys.js";
import { attempt } from "../ui/notices.js";
import { showPanel } from "../ui/panels.js";
import { redrawFor } from "../ui/redraw.js";
import { draftOf } from "./draft.js";
import { eventsView } from "./events.js";
import { movesView } from "./moves.js";
import { cardsOf, fightAsItStands, moveJustMade, outcome } from "./outcome.js";
import { prompt } from "./prompt.js";
import { attacksAtTheTable } from "./shelves.js";

/** @param {Desk} desk */
function heading(desk) {
  const { legal, role, yours, asking } = desk.view;
  const fight = fightAsItStands(desk.view);
  const acting = fight.acting === null ? undefined : fight.fighters[fight.acting];
  if (!acting) {
    const title = fight.round ? "Nobody can act" : fight.order.length ? "No fight is under way" : "Nobody is here yet";
    return [h("h2", {}, title), !fight.order.length && h("p", { class: "muted" }, "Add them under Fighters.")];
  }
  const isMine = role === "gm" || yours.includes(String(fight.acting));
  const canMove = legal.some(({ command }) => command.kind === "act" && (command.who ?? fight.acting) === fight.acting);
  const states = desk.game.conditions.filter(({ id }) => acting.combatant.conditions?.includes(id));
  const entering = role === "gm" ? "enter" : "tell the GM";
  const done = attacksAtTheTable(desk)
    ? `Roll the attack at the table, and ${entering} what hits.`
    : "Nothing more to do this turn.";
  const hint = isMine && !asking && !canMove && done;
  return [
    h("h2", {}, `${acting.name}’s turn`),
    states.length > 0 &&
      h(
        "p",
        {},
        states.map(({ label }) => h("span", { class: "chip warn" }, label)),
      ),
    hint && h("p", { class: "muted" }, hint),
  ];
}

/** @param {Desk} desk */
function typedLine(desk) {
  const draft = draftOf(desk, "line", { text: "" }, () => {
    input.value = draft.now.text;
  });
  const input = h("input", {
    type: "text",
    value: draft.now.text,
    maxlength: 500,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    placeholder: "Or type a move",
    "aria-label": "Type a move",
    oninput: () => draft.set({ text: input.value }),
    // In a field, the shortcuts are letters.
    onkeydown: (/** @type {KeyboardEvent} */ { key }) => key === "Escape" && input.closest("section")?.focus(),
  });
  async function say() {
    const text = input.value;
    if (!text.trim()) return;
    await desk.play([{ kind: "say", text }], { label: text });
    if (input.value !== text) return;
    input.value = "";
    draft.sent(text, { text: "" });
  }
  const reach = () => {
    showPanel("move");
    input.focus();
  };
  shortcut("/", "Type a move", reach, desk.signal);
  const element = form(say, h("div", { class: "line" }, input, h("button", { type: "submit" }, "Do it")));
  let { revision } = desk.view;
  desk.subscribe((view) => {
    if (view.revision !== revision) element.querySelector(".kd-problem")?.replaceChildren();
    ({ revision } = view);
  });
  return element;
}

/** @param {Desk} desk */
function endButton(desk) {
  const end = desk.view.legal.find(({ command }) => command.kind === "end");
  const detail = "The fighters stay, with their wounds.";
  const ask = async () => end && (await confirmed("End the fight?", "End it", { detail })) && desk.play([end.command]);
  return end && row(button(end.label, () => attempt(ask), { class: "quiet small danger" }));
}

/** @type {(desk: Desk) => Element} */
export function movePanel(desk) {
  const [title, asking, ending] = [h("header", { "aria-live": "polite" }), h("div"), h("div")];
  const [moves, events] = [movesView(desk), eventsView(desk)];
  const folded = draftOf(desk, "events", { open: false });
  const fold = h(
    "details",
    { class: "happenings", open: folded.now.open },
    h("summary", {}, "Damage, healing and hazards"),
    events.element,
  );
  const drawEvents = () => fold.open && !fold.hidden && events.refresh();
  fold.addEventListener("toggle", () => {
    if (!attacksAtTheTable(desk)) folded.set({ open: fold.open });
    drawEvents();
  });
  const result = h("div", { class: "outcome kd-stack" });
  const own = h("div", { class: "own-cards kd-stack" });
  const controls = h("div", { class: "kd-stack" }, moves.element, result, fold, typedLine(desk), ending);
  const top = h("div", { class: "top" }, title, moves.ahead);
  const panel = h("div", { class: "turn kd-stack" }, top, asking, controls, own);
  let [drawn, turn] = ["", ""];

  desk.subscribe((view) => {
    const { fight, ask, role } = view;
    const isAsking = Boolean(ask || view.asking);
    const hadFocus = panel.contains(document.activeElement);
    redrawFor(title, [view.revision, isAsking, ask?.new_turn, view.yours, fight.order, fight.acting], () =>
      heading(desk),
    );
    controls.hidden = moves.ahead.hidden = isAsking || !(role === "gm" || view.legal.length);
    asking.hidden = !ask;
    // A player with nothing to do has room to see how their fighters stand.
    const idle =
      role === "player" && controls.hidden && !ask ? fight.order.filter((who) => view.yours.includes(who)) : [];
    redrawFor(
      own,
      idle.map((who) => fight.fighters[who]),
      () => cardsOf(desk, idle),
    );
    const isNew = redrawFor(asking, [ask, view.asking], () => ask && prompt(desk, ask));
    if (isNew && ask && !document.querySelector("dialog[open]")) {
      // Real dice are typed at once. A choice starts on its question, where one Enter too many does nothing.
      // So does a player's roll, which should not bring up the GM's keyboard.
      const isAPlayers = view.keys?.some(({ fighters }) => fighters.includes(ask.who));
      const first = asking.querySelector(ask.dice && !ask.each_die && !isAPlayers ? "input" : "h3");
      panel.parentElement?.scrollTo(0, 0); // to the cue, which says whose it is
      queueMicrotask(() => /** @type {HTMLElement} */ (first).focus());
    } else if (isNew && hadFocus && !isAsking) panel.closest("section")?.focus({ preventScroll: true });
    const now = JSON.stringify([view.revision, view.legal, fight.order, role, view.advice]);
    if (now === drawn) return;
    drawn = now;
    fold.hidden = role !== "gm" || !fight.order.length;
    fold.open = attacksAtTheTable(desk) || folded.now.open;
    moves.draw();
    const made = moveJustMade(view);
    redrawFor(result, now, () => made && outcome(desk, made));
    drawEvents();
    redrawFor(ending, view.legal.at(-1)?.label ?? "", () => endButton(desk));
    if (turn !== `${fight.round} ${fight.acting}`) panel.parentElement?.scrollTo(0, 0);
    turn = `${fight.round} ${fight.acting}`;
  });
  return panel;
}
