/**
 * Before an attack: the best ones there are, and the odds of the one that is set up.
 * @import { Field, Json } from "../../shared_js/protocol.js"
 * @import { Child } from "../../shared_js/dom.js"
 * @import { Command, Desk } from "../desk/types.js"
 */

import { whyNot } from "../../shared_js/batches.js";
import { button, fill, h } from "../../shared_js/dom.js";
import { worded } from "../move/inputs.js";
import { bar, chance, conditionBars, outcomeBars, percent, smallPrint } from "../move/odds.js";
import { openDialog } from "../ui/dialog.js";
import { attempt } from "../ui/notices.js";
import { t } from "../ui/words.js";

const SHOWN_AT_FIRST = 3;
const SLIM_CHANCE = 0.005;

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

/** @type {(option: Json, byInjury: boolean, play: () => unknown) => HTMLElement} */
function optionButton({ label, lands, out, injury, cost }, byInjury, play) {
  const element = button("", play, { class: "advised" });
  fill(
    element,
    h("span", {}, label),
    " ",
    h("b", {}, byInjury ? injury.toFixed(1) : percent(out), " ", h("small", {}, byInjury ? "injury" : "out")),
    " ",
    h("small", {}, `Lands ${percent(lands)}. `, cost && h("span", { class: "cost" }, `Own defense: ${cost}.`)),
  );
  return element;
}

/** @type {(desk: Desk, target: string, setUp: SetUp, thorough?: boolean) => void} */
function openAdvice(desk, target, setUp, thorough = false) {
  const { play, fields } = setUp;
  const { table, fight } = desk.view;
  const { name } = fight.fighters[target];
  openAnswer(desk, `Advice against ${name}`, async (signal, close) => {
    // A table answers from its own fight, since a player's view of it has no sheets.
    const params = { target, thorough, situation: setUp.values() };
    const asking = table
      ? desk.call("table.advise", params, signal)
      : desk.call("fight.advise", { fight, ...params }, signal);
    /** @type {{options: Json[], left_out: string[], situation: Json}} */
    const { options, left_out, situation } = await asking;
    if (!options.length)
      return [left_out.length ? "These attacks are too many to count." : `No attack can reach ${name}.`];
    const isOut = options.every(({ out }) => out === "1");
    const byInjury = isOut || chance(options[0].out) < SLIM_CHANCE;
    if (byInjury) options.sort((a, b) => b.injury - a.injury);
    const why = isOut ? `${name} is out anyway` : `One attack will hardly put ${name} out`;
    const heeded = fields.filter(({ id }) => id in situation).map((field) => worded(field, situation[field.id]));
    const buttonFor = (/** @type {Json} */ option) =>
      optionButton(option, byInjury, () => {
        close();
        return attempt(() => play(option.command, option.label));
      });
    const best = options.slice(0, SHOWN_AT_FIRST);
    // The likeliest are often all All-Out, and a fighter may want to live.
    const safe = options.find(({ cost }) => !cost);
    const rest = options.filter((each) => !best.includes(each) && each !== safe);
    const countAll = () => {
      close();
      openAdvice(desk, target, setUp, true);
    };
    const others = left_out.length > 1 ? `, and ${left_out.length - 1} more` : "";
    return [
      `Tap one to make it. ${byInjury ? `${why}, so these go by mean injury.` : "Out is stunned or worse."}`,
      heeded.length > 0 && h("p", {}, `Each with: ${heeded.join(", ")}.`),
      ...best.map(buttonFor),
      ...(safe && !best.includes(safe) ? [h("h3", {}, "The best that costs no defense"), buttonFor(safe)] : []),
      rest.length > 0 &&
        h("details", {}, h("summary", {}, `${rest.length} more`), h("div", { class: "kd-stack" }, rest.map(buttonFor))),
      left_out.length > 0 &&
        h("small", {}, `${thorough ? "Too much to count" : "Not counted yet"}: ${left_out[0]}${others}.`),
      left_out.length > 0 && !thorough && button("Count that too", countAll, { class: "small" }),
    ];
  });
}

/** @type {(desk: Desk, target: string, attacks: Attack[], part: string) => void} */
function openOdds(desk, target, attacks, part) {
  const { fight } = desk.view;
  const { name, combatant } = fight.fighters[target];
  openAnswer(desk, `Odds against ${name}`, async (signal) => {
    /** @type {Child[]} */
    const drawn = [`${part ? `Location: ${part}. ` : ""}With the options that you have chosen.`];
    for (const { label, command } of attacks) {
      try {
        const odds = await desk.call("fight.odds", { fight, commands: [command], sample: true }, signal);
        const hits = Object.entries(odds.hits).filter(([count]) => count !== "0");
        const landing = hits.map(([count, share]) =>
          bar(count === "1" ? "1 blow lands" : `${count} blows land`, "other", share),
        );
        // A long burst would push what it does off a phone's screen.
        const folded = landing.length > SHOWN_AT_FIRST ? landing : [];
        const leading = folded.length ? [bar("No blow lands", "other", odds.hits[0] ?? "0")] : landing;
        const rows = [...leading, ...outcomeBars(odds.fighters[target])];
        const others = [...conditionBars(desk.game, odds.fighters[target], combatant.conditions), ...folded];
        drawn.push(
          h("table", { class: "bars" }, h("caption", {}, label), rows),
          others.length > 0 && h("details", {}, h("summary", {}, "Also"), h("table", { class: "bars" }, others)),
          ...smallPrint(odds),
        );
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
 * @typedef {{attacks: () => Attack[], part: () => string, fields: Field[], values: () => Json, play: Play}} SetUp
 * @type {(desk: Desk, target: string, setUp: SetUp) => Child | Child[]}
 */
export function aheadButtons(desk, target, setUp) {
  const isGm = desk.view.role === "gm";
  const small = { class: "small" };
  const odds = () => openOdds(desk, target, setUp.attacks(), setUp.part());
  return (
    Boolean(isGm || desk.view.advice) && [
      button("Advice", () => openAdvice(desk, target, setUp), small),
      isGm && button("Odds", odds, { ...small, "aria-label": "Odds of this attack" }),
    ]
  );
}
