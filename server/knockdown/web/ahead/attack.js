/**
 * Before an attack: the best ones there are, and the odds of the one that is set up.
 * @import { Json } from "../../shared_js/protocol.js"
 * @import { Child } from "../../shared_js/dom.js"
 * @import { Command, Desk } from "../desk/types.js"
 */

import { whyNot } from "../../shared_js/batches.js";
import { button, fill, h } from "../../shared_js/dom.js";
import { bar, outcomeBars, percent, smallPrint } from "../move/odds.js";
import { openDialog } from "../ui/dialog.js";
import { attempt } from "../ui/notices.js";
import { t } from "../ui/words.js";

const SHOWN_AT_FIRST = 3;

/**
 * A dialog that fills when the rules answer. It closes if the fight moves on, and closing abandons the work.
 * @type {(desk: Desk, title: string, work: (signal: AbortSignal, close: () => void) => Promise<Child[]>) => void}
 */
function openAnswer(desk, title, work) {
  const [closing, { revision }] = [new AbortController(), desk.view];
  const [status, place] = [h("p", { role: "status" }, "Counting…"), h("div", { class: "kd-stack" })];
  /** @param {() => void} close */
  const content = (close) => {
    const unsubscribe = desk.subscribe((view) => view.revision !== revision && close());
    closing.signal.addEventListener("abort", unsubscribe);
    work(closing.signal, close).then(
      ([first, ...rest]) => {
        fill(status, first);
        fill(place, rest);
      },
      (error) => fill(status, h("span", { class: "kd-problem" }, whyNot(error, t))),
    );
    return [status, place];
  };
  openDialog(title, content, { onClose: () => closing.abort() }).classList.add("odds");
}

/** @type {(option: Json, play: () => unknown) => HTMLElement} */
function optionButton({ label, lands, out, cost }, play) {
  const element = button("", play, { class: "advised" });
  fill(
    element,
    h("span", {}, label),
    " ",
    h("b", {}, percent(out), " ", h("small", {}, "out")),
    " ",
    h("small", {}, `Lands ${percent(lands)}. `, cost && h("span", { class: "cost" }, `${cost}.`)),
  );
  return element;
}

/** @type {(desk: Desk, target: string, play: Play) => void} */
function openAdvice(desk, target, play) {
  const { table, fight } = desk.view;
  const { name } = fight.fighters[target];
  openAnswer(desk, `Advice against ${name}`, async (signal, close) => {
    // A table answers from its own fight, since a player's view of it has no sheets.
    const asking = table
      ? desk.call("table.advise", { target }, signal)
      : desk.call("fight.advise", { fight, target }, signal);
    /** @type {{options: Json[], left_out: string[]}} */
    const { options, left_out } = await asking;
    if (!options.length)
      return [left_out.length ? "These attacks are too many to count." : `No attack can reach ${name}.`];
    const buttonFor = (/** @type {Json} */ option) =>
      optionButton(option, () => {
        close();
        return attempt(() => play(option.command, option.label));
      });
    const best = options.slice(0, SHOWN_AT_FIRST);
    // The likeliest are often all All-Out, and a fighter may want to live.
    const safe = options.find(({ cost }) => !cost);
    const rest = options.filter((each) => !best.includes(each) && each !== safe);
    return [
      "Tap one to make it. Out is stunned or worse.",
      ...best.map(buttonFor),
      ...(safe && !best.includes(safe) ? [h("h3", {}, "The best that costs no defense"), buttonFor(safe)] : []),
      rest.length > 0 &&
        h("details", {}, h("summary", {}, `${rest.length} more`), h("div", { class: "kd-stack" }, rest.map(buttonFor))),
      left_out.length > 0 && h("small", {}, `Not counted, to save time: ${left_out.length} more.`),
    ];
  });
}

/** @type {(desk: Desk, target: string, attacks: Attack[]) => void} */
function openOdds(desk, target, attacks) {
  const { fight } = desk.view;
  const { name } = fight.fighters[target];
  openAnswer(desk, `Odds against ${name}`, async (signal) => {
    /** @type {Child[]} */
    const drawn = ["With the part and the options that you have chosen."];
    for (const { label, command } of attacks) {
      try {
        const odds = await desk.call("fight.odds", { fight, commands: [command], sample: true }, signal);
        const hits = Object.entries(odds.hits).filter(([count]) => count !== "0");
        const landing = hits.map(([count, share]) =>
          bar(count === "1" ? "1 blow lands" : `${count} blows land`, "other", share),
        );
        const rows = [...landing, ...outcomeBars(odds.fighters[target])];
        drawn.push(h("table", { class: "bars" }, h("caption", {}, label), rows), ...smallPrint(odds));
      } catch (error) {
        signal.throwIfAborted();
        drawn.push(h("p", {}, h("b", {}, `${label}: `), whyNot(error, t)));
      }
    }
    return drawn;
  });
}

/**
 * @typedef {{label: string, command: Command}} Attack
 * @typedef {(command: Command, label: string) => Promise<unknown>} Play
 * @type {(desk: Desk, target: string, more: {attacks: () => Attack[], play: Play}) => HTMLElement | false}
 */
export function aheadButtons(desk, target, { attacks, play }) {
  const isGm = desk.view.role === "gm";
  const small = { class: "small" };
  return (
    Boolean(isGm || desk.view.advice) &&
    h(
      "div",
      { class: "kd-row" },
      button("Advice", () => openAdvice(desk, target, play), small),
      isGm && button("Odds of this attack", () => openOdds(desk, target, attacks()), small),
    )
  );
}
