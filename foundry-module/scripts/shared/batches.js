/* A copy. Edit server/knockdown/shared_js/batches.js, then run tools/copy_shared.py. */

/**
 * A long question, asked a little at a time so that its answer fills in and it can be stopped.
 * @import { Json, Translate } from "./protocol.js"
 * @import { Child } from "./dom.js"
 *
 * @typedef {(method: string, params: Json, signal: AbortSignal) => Promise<any>} LongCall
 *
 * @typedef {object} Question
 * @property {string} method
 * @property {Json} params
 * @property {(found: Json, t: Translate) => Child[]} draw
 * @property {number} [runs] in all. Without it, batches go on until the result has a `verdict`.
 * @property {(found: Json) => number} [runsIn] how many of those a result holds
 * @property {boolean} [once] it takes no batches
 */

import { Refusal, Unreachable } from "./client.js";
import { button, fill, h } from "./dom.js";
import { plainError } from "./plain.js";
import { UNAUTHORIZED } from "./protocol.js";

const BATCH_MS = 500;
const LONGEST_BATCH_MS = 3000;
const FIRST_BATCH = 5;
const LARGEST_BATCH = 500;

/** @type {(error: unknown, t: Translate) => string} */
export function whyNot(error, t) {
  if (error instanceof Unreachable) return t("ahead.away");
  const lacksToken = error instanceof Refusal && error.code === UNAUTHORIZED && error.data.code !== "forbidden";
  return lacksToken ? t("ahead.noToken") : plainError(error);
}

/**
 * The place for one question's progress and answer. A new question takes the place of the last.
 * @param {LongCall} call
 * @param {Translate} t
 * @param {AbortSignal} closed
 */
export function answerBox(call, t, closed) {
  const [answer, heard] = [h("div", { class: "kd-stack" }), h("p", { class: "kd-unseen", role: "status" })];
  const problem = h("p", { class: "kd-problem", role: "alert" });
  const [progress, count] = [h("progress", { "aria-label": t("ahead.progress") }), h("small")];
  let running = new AbortController();
  let resume = () => {};
  const toggle = button("", () => (answer.ariaBusy ? running.abort() : resume()));
  const bar = h("div", { class: "kd-progress", hidden: true }, progress, count, toggle);
  closed.addEventListener("abort", () => running.abort());

  /** @type {(question: Question, found?: Json) => Promise<void>} */
  async function ask(question, found) {
    const { method, params, draw, runs: all, runsIn, once } = question;
    running.abort();
    if (closed.aborted) return;
    running = new AbortController();
    const { signal } = running;
    const done = () => (found && runsIn?.(found)) || 0;
    const isOver = () => found && (once || (all ? done() >= all : found.verdict));
    const show = () => {
      fill(answer, found ? draw(found, t) : []);
      if (all) progress.value = done() / all;
      count.textContent = all ? t("ahead.count", { done: done(), all }) : "";
    };
    answer.ariaBusy = "true";
    [bar.hidden, toggle.textContent, problem.textContent, heard.textContent] = [false, t("ahead.stop"), "", ""];
    show();
    try {
      for (let size = FIRST_BATCH, quickest = Infinity; !isOver(); show()) {
        const [began, runs] = [performance.now(), Math.min(size, (all ?? Infinity) - done())];
        const next = await call(method, once ? params : { ...params, runs, earlier: found }, signal);
        signal.throwIfAborted();
        found = next;
        // Each call costs something whatever its size, so a slow device or link gets longer batches.
        const took = performance.now() - began + 1;
        quickest = Math.min(quickest, took);
        const fits = Math.round((runs * Math.min(LONGEST_BATCH_MS, Math.max(BATCH_MS, 4 * quickest))) / took);
        size = Math.max(FIRST_BATCH, Math.min(fits, 4 * size, LARGEST_BATCH));
      }
    } catch (error) {
      if (signal !== running.signal) return;
      if (!signal.aborted) problem.textContent = whyNot(error, t);
    }
    answer.ariaBusy = null;
    resume = () => ask(question, found);
    if (isOver() && document.activeElement === toggle) element.focus({ preventScroll: true });
    bar.hidden = Boolean(isOver());
    toggle.textContent = t(problem.textContent ? "ahead.retry" : "ahead.resume");
    heard.textContent = answer.querySelector(".kd-verdict")?.textContent ?? "";
  }

  function clear() {
    running.abort();
    running = new AbortController();
    [bar.hidden, problem.textContent, answer.ariaBusy] = [true, "", null];
    fill(answer);
  }

  const element = h("div", { class: "kd-stack kd-answer", tabindex: -1 }, bar, problem, answer, heard);
  return { element, ask, clear };
}
