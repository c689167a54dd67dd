/**
 * What the GM makes happen to anyone, in or out of turn: a blow, healing, a fall, a blast.
 * @import { Field, GameEvent, Json } from "../../shared_js/protocol.js"
 * @import { Command, Desk } from "../desk/types.js"
 */

import { button, form, h, row, submit } from "../../shared_js/dom.js";
import { TURN_EVENTS } from "../../shared_js/protocol.js";
import { attempt } from "../ui/notices.js";
import { redraw, redrawFor, refocus } from "../ui/redraw.js";
import { bodyView } from "./body.js";
import { draftOf } from "./draft.js";
import { checkEitherOr, choices, fighterToggle, foldedInputs, inputs, worded } from "./inputs.js";
import { showOdds } from "./odds.js";
import { scoredButton } from "./send.js";
import { attacksAtTheTable } from "./shelves.js";

/** Nothing of one event is left to spoil the next. Only who it happened to stays. */
const BLANK = { kind: "blow", location: "", values: /** @type {Json} */ ({}), each: /** @type {Json} */ ({}) };

/** @param {Desk} desk */
export function eventsView(desk) {
  const [element, whom] = [h("div", { class: "events" }), h("div")];
  const draft = draftOf(
    desk,
    "event",
    {
      ...BLANK,
      who: /** @type {string[]} */ ([]),
      several: false,
      turn: "",
      last: /** @type {Json} */ ({}),
    },
    draw,
  );
  const kinds = desk.game.events.filter(({ id }) => !TURN_EVENTS.includes(id) && id !== "time");
  const body = bodyView(desk, { chosen: () => draft.now.location, choose: (location) => draft.set({ location }) });
  const nameOf = (/** @type {string} */ who) => desk.view.fight.fighters[who].name;
  const isHere = (/** @type {string} */ who) => desk.view.fight.order.includes(who);

  /** @param {Partial<typeof draft.now>} changes */
  function change(changes) {
    draft.set(changes);
    draw();
  }

  /** @param {string[]} chosen */
  function whoRow(chosen) {
    const { several } = draft.now;
    const { order } = desk.view.fight;
    /** @param {string} who */
    const pick = (who) =>
      change({ who: several ? order.filter((each) => chosen.includes(each) !== (each === who)) : [who] });
    const box = h("input", {
      type: "checkbox",
      name: "several",
      checked: several,
      onchange: () => change({ several: !several, who: chosen.slice(0, 1) }),
    });
    const names = order.map((who) => fighterToggle(desk, who, chosen.includes(who), () => pick(who)));
    return choices("To whom", "targets", names, order.length > 1 && h("label", { class: "tick" }, box, "Several"));
  }

  function drawWhom() {
    const { who, several } = draft.now;
    redrawFor(whom, [who, several, desk.view.revision], () => whoRow(who.filter(isHere)));
  }

  /** Such as the yards from a blast. @type {(fields: Field[], chosen: string[]) => HTMLElement} */
  function ownFields(fields, chosen) {
    const { each } = draft.now;
    const sets = chosen.map((who) => {
      const named = fields.map((field) => ({ ...field, label: `${nameOf(who)}: ${field.label}`, help: "" }));
      const { element, read } = inputs(named, Object.hasOwn(each, who) ? each[who] : {}, desk.view.fight);
      element.addEventListener("input", () => draft.set({ each: { ...draft.now.each, [who]: read() } }));
      return element;
    });
    return h("div", { class: "kd-fields" }, sets);
  }

  /** `Blow on Orc, Damage 3D, neck` @type {(event: GameEvent, who: string[]) => string} */
  function labelOf(event, who) {
    const { label, fields } = kinds.find(({ id }) => id === event.kind) ?? kinds[0];
    const said = fields
      .filter(({ id }) => id in event)
      .map((field) => (field.id === "location" ? body.labelOf(event.location) : worded(field, event[field.id])));
    return [`${label} on ${who.map(nameOf).join(", ")}`, ...said].join(", ");
  }

  /** @type {(label: string, command: Command) => Json} each fighter's last blow, with this as the acting fighter's */
  const withLast = (label, command) => ({ ...draft.now.last, [`by ${desk.view.fight.acting}`]: { label, command } });

  /**
   * Where attacks are rolled at the table, the acting fighter's last blow is their last attack.
   * It can be turned on another, and is then no longer aimed.
   * @param {string[]} chosen
   */
  function again(chosen) {
    let { label, command } = draft.now.last[`by ${desk.view.fight.acting}`] ?? {};
    if (!attacksAtTheTable(desk) || !command || !chosen.length) return false;
    if (String(chosen) !== String(command.who)) {
      const { location: _, ...event } = command.events[0];
      [label, command] = [labelOf(event, chosen), { kind: "apply", who: chosen, events: [event] }];
    }
    async function repeat() {
      await desk.play([command], { label });
      draft.set({ last: withLast(label, command) });
    }
    return scoredButton(`Again: ${label}`, () => attempt(repeat), {}, true).element;
  }

  function draw() {
    const giveFocusBack = refocus(element); // the parts that are kept leave the page for a moment
    const { fight } = desk.view;
    const chosen = draft.now.who.filter(isHere);
    const kind = kinds.find(({ id }) => id === draft.now.kind) ?? kinds[0];
    const isAimed = kind.fields.some(({ id, main }) => id === "location" && main);
    const own = chosen.length > 1 ? kind.fields.filter(({ each }) => each) : [];
    const fields = kind.fields.filter((field) => !own.includes(field) && !(isAimed && field.id === "location"));

    /** @returns {GameEvent} */
    function read() {
      if (!chosen.length) throw new Error("First choose whom it happens to.");
      const values = Object.fromEntries(
        Object.entries(draft.now.values).filter(([id]) => fields.some((field) => field.id === id)),
      );
      checkEitherOr(fields, values);
      return { kind: kind.id, ...values, ...(isAimed && draft.now.location && { location: draft.now.location }) };
    }
    async function apply() {
      const event = read();
      const each = Object.entries(own.length ? draft.now.each : {}).filter(([who]) => chosen.includes(who));
      /** @type {Command} */
      const command = {
        kind: "apply",
        who: chosen,
        events: [event],
        ...(each.length > 0 && { each: Object.fromEntries(each) }),
      };
      const label = labelOf(event, chosen);
      await desk.play([command], { label });
      const last = isAimed ? withLast(label, command) : draft.now.last;
      draft.sent(label, { ...BLANK, last, ...(chosen.length > 1 && { several: false, who: [] }) });
      draw();
    }

    const select = h(
      "select",
      { "aria-label": "What happens", onchange: () => change({ ...BLANK, kind: select.value }) },
      kinds.map(({ id, label }) => h("option", { value: id, selected: id === kind.id }, label)),
    );
    const changed = (/** @type {Json} */ values) => draft.set({ values });
    const { main, fold } = foldedInputs(fields, draft.now.values, { fight, title: "More", changed });
    const odds = button("Odds", () => attempt(() => showOdds(desk, read(), chosen[0])));
    drawWhom();
    if (isAimed && chosen.length) body.show(chosen[0]);
    redraw(
      element,
      form(
        apply,
        whom,
        again(chosen),
        select,
        main,
        own.length > 0 && ownFields(own, chosen),
        isAimed && chosen.length > 0 && body.element,
        fold,
        h("div", { class: "strike" }, row(isAimed && chosen.length < 2 && odds, submit(isAimed ? "Hit" : "Apply"))),
      ),
    );
    giveFocusBack();
  }

  let drawnFor = "";
  /** After a change to the fight. The form is left alone if it can be, since something may be half typed in it. */
  function refresh() {
    const { order, acting, round } = desk.view.fight;
    const turn = attacksAtTheTable(desk) ? `${round} ${acting}` : "";
    if (turn !== draft.now.turn) {
      // Where this form is the attack, each fighter comes back to their own target.
      const who = draft.now.last[`by ${acting}`]?.command.who ?? draft.now.who.filter((each) => each !== acting);
      draft.set({ turn, who, several: who.length > 1 });
    }
    const now = JSON.stringify([order, order.map(nameOf), turn]);
    const target = draft.now.who.find(isHere);
    drawWhom();
    if (now !== drawnFor) draw();
    else if (target && element.contains(body.element)) body.show(target);
    drawnFor = now;
  }

  return { element, refresh };
}
