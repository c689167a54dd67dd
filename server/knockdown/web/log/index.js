/**
 * What has happened, newest first, under a mark for each round.
 * @import { Desk, Entry } from "../desk/types.js"
 */

import { button, h } from "../../shared_js/dom.js";
import { attempt } from "../ui/notices.js";
import { redrawFor } from "../ui/redraw.js";
import { entryItem } from "./entry.js";

/** @type {(entries: Entry[]) => {title: string, entries: Entry[]}[]} newest first */
function byRound(entries) {
  /** @type {{round: number, title: string, entries: Entry[]}[]} */
  const groups = [];
  for (const entry of entries) {
    const round = entry.round ?? 0;
    const outside = groups.length ? "After the fight" : "Before the fight";
    if (groups[0]?.round !== round) groups.unshift({ round, title: round ? `Round ${round}` : outside, entries: [] });
    groups[0].entries.unshift(entry);
  }
  return groups;
}

/** @type {(desk: Desk) => Element} */
export function logPanel(desk) {
  const list = h("div", { class: "log" });
  /** Those before the view's own, once they have been asked for. @type {Entry[]} */
  let older = [];
  let revision = desk.view.revision;

  const firstShown = () => (older[0] ?? desk.view.log[0])?.number ?? 1;

  /** A correction can change any entry, so they are read again, back to the same one. @param {number} from */
  async function readBackTo(from) {
    const { view } = desk;
    /** @type {Entry[]} */
    let read = [];
    for (let before = view.log[0]?.number ?? 1; before > from; before = read[0].number) {
      const more = await desk.older(before);
      if (!more.length) break;
      read = [...more, ...read];
    }
    if (view.revision !== desk.view.revision) return;
    older = read;
    draw();
  }

  function draw() {
    const { log, role } = desk.view;
    const entries = [...older.filter(({ number }) => number < (log[0]?.number ?? 0)), ...log];
    redrawFor(list, [entries, role], () => [
      !entries.length && h("p", { class: "muted" }, "Each move appears here, with its dice and its working."),
      byRound(entries).flatMap(({ title, entries }) => [
        h("h3", { class: "eyebrow round-mark" }, title),
        h(
          "ol",
          { "aria-label": title },
          entries.map((entry) => entryItem(desk, entry)),
        ),
      ]),
      firstShown() > 1 && button("Earlier entries", () => attempt(() => readBackTo(firstShown() - 1))),
    ]);
  }

  desk.subscribe((view) => {
    if (older.length && view.revision !== revision) readBackTo(firstShown()).catch(() => {}); // the old ones stay
    revision = view.revision;
    draw();
  });
  return h("div", {}, h("h2", {}, "Log"), list);
}
