/**
 * The bottom bar: whose turn it is, what has just happened, and the buttons that are always wanted.
 * @import { Json } from "../../shared_js/protocol.js"
 * @import { Desk, View } from "../desk/types.js"
 */

import { button, h } from "../../shared_js/dom.js";
import { fightAsItStands, hurtBy, justDone } from "../move/outcome.js";
import { lossesOf } from "../roster/gauges.js";
import { shortcut } from "../ui/keys.js";
import { attempt } from "../ui/notices.js";
import { redrawFor } from "../ui/redraw.js";

const MOST_HURT = 3;

/** @param {View} view */
function whoseTurn(view) {
  const [{ round, acting, fighters }, { role, yours }] = [fightAsItStands(view), view];
  if (!round) return "Not in a fight";
  if (acting === null) return `Round ${round} · nobody can act`;
  return `Round ${round} · ${role === "player" && yours.includes(acting) ? "your turn, " : ""}${fighters[acting].name}`;
}

/** `Orc HP 7/14`, for each whom the last move hurt. Name and figures come from the one fighter. @param {Desk} desk */
function hurt({ view, game }) {
  return hurtBy(justDone(view), view)
    .slice(0, MOST_HURT)
    .flatMap((who) => {
      const { name, combatant } = view.fight.fighters[who];
      const losses = lossesOf(game, combatant);
      return losses ? [`${name} ${losses}`] : [];
    });
}

/**
 * It keeps its place and the focus when there is nothing for it to do.
 * @type {(label: string, action: () => unknown, more?: Json) => HTMLButtonElement}
 */
function control(label, action, more) {
  const onclick = () => element.ariaDisabled === "true" || attempt(action);
  const element = button(label, () => void onclick(), more);
  return element;
}

/** @type {(element: HTMLElement, does: string | null | undefined) => void} */
function offer(element, does) {
  element.setAttribute("aria-disabled", String(!does));
  element.title = does ?? "";
}

/** @type {(desk: Desk) => Element} */
export function bar(desk) {
  const onward = () => desk.view.legal.find(({ command }) => ["next", "start"].includes(command.kind));
  const goOn = () => {
    const move = onward();
    return move && desk.play([move.command], { label: move.label });
  };
  const [undo, redo] = [control("Undo", () => desk.undo()), control("Redo", () => desk.redo())];
  const next = control("Next turn", goOn, { class: "onward" });
  const standing = h("p", { class: "standing" });
  const latest = h("p", { id: "latest", role: "status", tabindex: 0 });
  const waiting = h("p", { id: "waiting" });

  shortcut("n", "Next turn, or start the fight", () => next.click(), desk.signal);
  if (desk.view.role === "gm") {
    shortcut("u", "Undo", () => undo.click(), desk.signal);
    shortcut("r", "Redo", () => redo.click(), desk.signal);
  }

  desk.subscribe((view) => {
    const [turn, figures, labels] = [whoseTurn(view), hurt(desk), desk.pending.map(({ label }) => label)];
    redrawFor(standing, [turn, figures], () => [
      h("span", { class: "eyebrow" }, turn),
      figures.map((text) => h("span", { class: "chip bad" }, text)),
    ]);
    // With the revision, so that the same result twice is read out twice.
    if (redrawFor(latest, [view.line, view.revision], () => h("span", {}, view.line))) latest.scrollTop = 0;
    redrawFor(waiting, labels, () => labels.length > 0 && [h("strong", {}, "Saved, waiting: "), labels.join(" · ")]);
    const undoes = view.ask ? "The move that is under way" : (view.table === null && labels.at(-1)) || view.undo;
    offer(undo, undoes && `Undo: ${undoes}`);
    offer(redo, (!view.asking && view.redo && `Redo: ${view.redo}`) || null);
    undo.hidden = redo.hidden = view.role !== "gm";
    next.hidden = view.role === "player" && !view.fight.round;
    next.textContent = onward()?.label ?? (view.fight.round ? "Next turn" : "Start the fight");
    offer(next, view.asking ? null : onward()?.label);
  });
  return h(
    "div",
    { class: "bar" },
    h("div", { class: "news" }, standing, latest, waiting),
    h("div", { class: "controls" }, undo, redo, next),
  );
}
