/** The lead works through each actor's queue in order. Actors never wait for each other. */

import { finish } from "./commit.js";
import { entriesOf, isFromNewerModule, ordersOf } from "./flags.js";
import { actorAt, knownActors, messageAt, report, t } from "./foundry.js";
import { handedOver, isLead } from "./lead.js";
import { obey } from "./orders.js";
import { isReady } from "./service.js";
import { settle } from "./settle.js";
import { Unreachable } from "./shared/client.js";
import { removeDuplicates } from "./statuses.js";
import { postCard } from "./ui/message.js";

const RETRY_MS = 5000;

/** The actors being worked on, and whether anything has happened to each meanwhile. @type {Map<string, boolean>} */
const working = new Map();

/** @param {Actor} actor */
export async function drain({ uuid }) {
  if (!isLead()) return;
  const started = working.has(uuid);
  working.set(uuid, true);
  if (started) return;
  try {
    await handedOver;
    while (working.get(uuid)) {
      working.set(uuid, false);
      while (await takeOneStep(uuid));
    }
  } catch (error) {
    // A lost connection drains everything when it is back, and a deleted actor has no queue.
    if (!(error instanceof Unreachable) && actorAt(uuid)) {
      report(error);
      setTimeout(drainAll, RETRY_MS);
    }
  } finally {
    working.delete(uuid);
  }
}

export function drainAll() {
  if (isLead()) knownActors().forEach(drain);
}

/**
 * Everything is read from the actor each time, so any lead can pick up from any point.
 * @param {string} uuid
 * @returns {Promise<boolean>} whether there may be more to do
 */
async function takeOneStep(uuid) {
  const actor = actorAt(uuid);
  if (!actor || !isLead()) return false;
  if (isFromNewerModule(actor)) throw new Error(t("newerFlags", { name: actor.name }));
  const queue = entriesOf(actor);
  const unfinished = queue.find(({ chores }) => chores);
  const [order] = ordersOf(actor);
  // The card is the only way to answer, and GMs clear the chat log.
  const cardless = queue.find(({ id, state, carded }) => carded && state !== "new" && !messageAt(id));
  const head = queue.find(({ state }) => state !== "refused");
  if (unfinished) await finish(actor, unfinished);
  else if (order) await obey(actor, order);
  else if (cardless) await postCard(actor, cardless);
  else if (head?.state === "new" && isReady()) await settle(actor, head);
  else {
    await removeDuplicates(actor);
    return false;
  }
  return true;
}
