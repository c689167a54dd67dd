/**
 * The legal moves: a maneuver, a target and a part are picked, and the button with the weapon's name makes the move.
 * @import { Json, MoveForm } from "../../shared_js/protocol.js"
 * @import { Desk, Legal } from "../desk/types.js"
 * @import { Aim, Weapon } from "./second.js"
 */

import { h } from "../../shared_js/dom.js";
import { aheadButtons } from "../ahead/attack.js";
import { attempt } from "../ui/notices.js";
import { redraw } from "../ui/redraw.js";
import { bodyView } from "./body.js";
import { compose, targetOf } from "./compose.js";
import { draftOf } from "./draft.js";
import { checkEitherOr, choices, fighterToggle, foldedInputs, toggle } from "./inputs.js";
import { preview } from "./preview.js";
import { secondAttack, secondWeapons } from "./second.js";
import { scoredButton, send } from "./send.js";
import { shelvesOf } from "./shelves.js";

const BLANK = {
  shelf: "",
  target: "",
  isAimed: false,
  location: "",
  second: /** @type {Aim} */ ({}),
  values: /** @type {Json} */ ({}),
};

/** @type {<T>(items: T[], key?: (item: T) => unknown) => T[]} the first of each */
const distinct = (items, key = (item) => item) =>
  items.filter((item, index) => items.findIndex((other) => key(other) === key(item)) === index);

/** @param {Desk} desk */
export function movesView(desk) {
  const element = h("div", { class: "moves kd-stack" });
  const ahead = h("div", { class: "ahead" }); // beside the heading, which leaves a phone room for the whole body
  const draft = draftOf(desk, "move", { turn: "", ...BLANK }, draw);
  const formOf = (/** @type {Legal} */ move) => desk.game.moves?.forms?.find(({ id }) => id === move.form);
  /** @param {MoveForm} [form] */
  const fieldsOf = (form) =>
    [...(form?.fields ?? []), ...(form?.turn_fields ?? [])].filter(
      ({ id }) => desk.view.role === "gm" || desk.game.moves?.for_players?.includes(id),
    );
  let [rescore, asked] = [() => {}, 0];
  /** @param {string} location */
  const choose = (location) => {
    draft.set({ location });
    rescore();
  };
  const body = bodyView(desk, { chosen: () => draft.now.location, choose }, { costs: true });

  /** @param {Partial<typeof BLANK>} changes */
  function change(changes) {
    draft.set(changes);
    draw();
  }

  /** @type {(command: Legal["command"], label: string) => Promise<void>} */
  async function play(command, label) {
    if (!(await send(desk, command, label))) return;
    draft.sent(label, { ...BLANK, target: draft.now.target });
    draw();
  }

  /** @type {(move: Legal, command: () => Legal["command"], primary: boolean) => ReturnType<typeof scoredButton>} */
  function moveButton(move, command, primary) {
    const make = async () => play(command(), move.label);
    return scoredButton(move.short ?? move.label, () => attempt(make), { score: move.score }, primary);
  }

  /** @type {(moves: Legal[], actor: string, target?: string) => HTMLElement} */
  function targetRow(moves, actor, target) {
    const { order, fighters } = desk.view.fight;
    const listed = moves.flatMap(({ targets }) => targets ?? []);
    const near = order.filter((who) => (listed.length ? who === target || listed.includes(who) : who !== actor));
    const others = order.filter((who) => who !== actor && !near.includes(who));
    /** The yards that were typed for one target do not hold for another, unless none was picked yet. @param {string} who */
    const aimAt = (who) => {
      const { distance: _, ...anywhere } = draft.now.values;
      const values = draft.now.isAimed ? anywhere : draft.now.values;
      const moved = who === target ? {} : { values, second: { weapon: draft.now.second.weapon } };
      change({ ...moved, target: who, isAimed: true });
    };
    const other = h(
      "select",
      { "aria-label": "Another target", onchange: () => aimAt(other.value) },
      h("option", { value: "" }, "Anyone"),
      others.map((who) => h("option", { value: who }, fighters[who].name)),
    );
    const foes = near.map((who) => fighterToggle(desk, who, who === target, () => aimAt(who)));
    return choices("Target", "targets", foes, others.length > 0 && other);
  }

  /** @type {(actor: string, first: string, weapons: Weapon[]) => HTMLElement} */
  function secondRow(actor, first, weapons) {
    const others = desk.view.fight.order.filter((who) => who !== actor && who !== first);
    const { target } = draft.now.second;
    if (target && !others.includes(target)) draft.set({ second: {} });
    /** @param {Aim} second */
    const changed = (second) => {
      draft.set({ second });
      rescore();
    };
    return secondAttack(desk, { first, others, weapons, aim: draft.now.second, changed });
  }

  /** @type {(all: Legal[], actor: string) => Parameters<typeof choices>[2][]} */
  function stage(all, actor) {
    const { fight } = desk.view;
    const aimed = all.filter(({ targets }) => targets);
    const wanted = [draft.now.target, ...aimed.map(targetOf), aimed[0]?.targets?.[0]];
    const target = aimed.length ? wanted.find((who) => who && who !== actor && fight.order.includes(who)) : undefined;
    // A move may be listed once for each distance. The one that reaches this target stands for them all.
    const nameOf = (/** @type {Legal} */ move) => move.short ?? move.label;
    const reaching = all.filter(({ targets }) => target && targets?.includes(target));
    const moves = distinct(all, nameOf).map((move) => reaching.find((each) => nameOf(each) === nameOf(move)) ?? move);
    const forms = distinct(moves.map(formOf)).filter((form) => form !== undefined);
    const every = forms.flatMap(fieldsOf);
    const fields = distinct([...every.filter(({ main }) => main), ...every], ({ id }) => id).map(
      // A choice that the move comes with, such as a range, is the one to show.
      (field) =>
        field.choices
          ? { ...field, default: moves.find(({ command }) => field.id in command)?.command[field.id] ?? field.default }
          : field,
    );
    const weapons = secondWeapons(desk, actor, moves);
    const commandOf = (/** @type {Legal} */ move) => compose(move, formOf(move), { ...draft.now, target }, weapons);
    const hasBody = target && forms.some(({ location }) => location);
    const buttons = moves.map((move) => {
      const checked = () => {
        checkEitherOr(fields, draft.now.values);
        return commandOf(move);
      };
      return { move, ...moveButton(move, checked, (hasBody || aimed.length === all.length) && !move.minor) };
    });
    const second = hasBody && secondRow(actor, target, weapons);
    rescore = async () => {
      const mine = ++asked;
      if (second) second.hidden = !moves.some((move) => commandOf(move).attacks?.length > 1);
      const scored = buttons.filter(({ move }) => move.form);
      const commands = scored.map(({ move }) => commandOf(move));
      const isListed = (/** @type {number} */ index) =>
        JSON.stringify(commands[index]) === JSON.stringify(scored[index].move.command);
      const listed = scored.map(({ move }, index) => (isListed(index) ? { score: move.score } : {}));
      for (const each of scored) each.element.setAttribute("aria-busy", "true");
      // With the rules away, a score is shown only where it is still right, and the move can be made all the same.
      const { forecasts } = await preview(desk, { commands }).catch(() => ({ forecasts: listed }));
      if (mine !== asked) return;
      for (const [index, each] of scored.entries()) {
        each.show({ ...listed[index], ...forecasts[index] });
        each.element.removeAttribute("aria-busy");
      }
    };
    /** @param {Json} values */
    const changed = (values) => {
      draft.set({ values });
      rescore();
    };
    const { main, fold } = foldedInputs(fields, draft.now.values, { fight, title: "Options", changed });
    for (const input of main.querySelectorAll("input"))
      input.placeholder = moves.map(({ command }) => command.attacks?.[0]?.[input.name]).find(Boolean) ?? "";
    const [major, minor] = [false, true].map((isMinor) =>
      buttons.filter(({ move }) => Boolean(move.minor) === isMinor).map((each) => each.element),
    );
    const armed = moves.filter(({ targets, form, minor }) => targets && form && !(minor && major.length));
    const attacks = () => armed.map((move) => ({ label: nameOf(move), command: commandOf(move) }));
    const isAttack = target && actor === fight.acting && armed.length > 0 && (hasBody || aimed.length === all.length);
    const part = () => (hasBody ? body.labelOf(draft.now.location) : "");
    redraw(
      ahead,
      isAttack && aheadButtons(desk, target, { attacks, part, fields, values: () => draft.now.values, play }),
    );
    if (hasBody) body.show(target);
    if (forms.length) rescore();
    const grid = (/** @type {HTMLElement[]} */ some, kind = "") => h("div", { class: `buttons ${kind}` }, some);
    return [
      aimed.length > 0 && targetRow(aimed, actor, target),
      main,
      hasBody && body.element,
      !hasBody && grid([...major, ...minor]),
      fold,
      second,
      hasBody && major.length > 0 && minor.length > 0 && h("details", {}, h("summary", {}, "Unarmed"), grid(minor)),
      hasBody && grid(major.length ? major : minor, "strike"),
    ];
  }

  function draw() {
    const { fight } = desk.view;
    const turn = `${fight.round} ${fight.acting}`;
    if (draft.now.turn !== turn) draft.set({ turn, ...BLANK });
    const { pinned, shelves } = shelvesOf(desk);
    const open = shelves.find(({ id }) => id === draft.now.shelf) ?? shelves.find(({ unasked }) => unasked);
    const variants = shelves.filter(({ tab }) => tab === open?.tab);
    /** Options that the new maneuver lacks are let go, so that none comes back unseen. @param {string} id */
    const turnTo = (id) => {
      const forms = shelves.find((shelf) => shelf.id === id)?.moves.map(formOf) ?? [];
      const offered = forms.flatMap(fieldsOf);
      const kept = Object.entries(draft.now.values).filter(([name]) => offered.some((field) => field.id === name));
      change({ shelf: id, values: Object.fromEntries(kept) });
    };
    const tabs = distinct(shelves, ({ tab }) => tab).map(({ id, tab }) =>
      toggle(tab, tab === open?.tab, () => turnTo(id)),
    );
    const kinds = variants.map(({ id, label }) => toggle(label, id === open?.id, () => turnTo(id)));
    if (!open) redraw(ahead);
    redraw(
      element,
      pinned.map((move) => moveButton(move, () => move.command, move.group === "again").element),
      (tabs.length > 1 || !open) && tabs.length > 0 && choices("Maneuver", "tabs", tabs),
      kinds.length > 1 && choices("Kind", "kinds", kinds),
      ...(open ? stage(open.moves, open.actor) : []),
    );
  }

  return { element, ahead, draw };
}
