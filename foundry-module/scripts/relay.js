/**
 * Only the lead runs the built-in rules, so a GM's other tabs put their questions to it over the module's socket.
 * These are trials and looks, for windows. Nothing that is written depends on the answers.
 * @import { Json } from "./shared/protocol.js"
 * @typedef {(method: string, params?: Json) => Promise<any>} Call
 */

import { CHANNEL } from "./foundry.js";
import { Refusal, Unreachable } from "./shared/client.js";

const REPLY_MS = 15_000;
/** Anyone in the world can write to the socket, so nothing slow is on offer. */
const OFFERED = /^\w+\.(describe|resolve)$/;

/** @type {Map<string, (reply: Json) => void>} */
const waiting = new Map();

/** @type {Call} */
export function askLead(method, params = {}) {
  const question = foundry.utils.randomID();
  return new Promise((resolve, reject) => {
    waiting.set(question, ({ result, refusal }) => {
      if (result) resolve(result);
      else reject(refusal ? new Refusal(refusal) : new Unreachable("The lead did not answer."));
    });
    setTimeout(() => waiting.get(question)?.({}), REPLY_MS);
    game.socket.emit(CHANNEL, { question, method, params });
  }).finally(() => waiting.delete(question));
}

/** @param {() => boolean} isLead @param {Call} call */
export function watchRelay(isLead, call) {
  game.socket.on(CHANNEL, async (/** @type {Json} */ message) => {
    waiting.get(message?.answers)?.(message);
    if (!message?.question || !isLead() || !OFFERED.test(message.method)) return;
    const reply = await call(message.method, message.params).then(
      (result) => ({ result }),
      (error) =>
        error instanceof Refusal && { refusal: { code: error.code, message: error.message, data: error.data } },
    );
    game.socket.emit(CHANNEL, { answers: message.question, ...reply });
  });
}
