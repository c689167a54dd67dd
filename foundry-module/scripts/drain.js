/** The lead works through each actor's queue in order. Actors never wait for each other. */

import { commit, finish } from "./commit.js";
import { again } from "./entry.js";
import { isOvertaken, joinedToStruck } from "./exchange/applied.js";
import { deliverOneLetter } from "./exchange/deliver.js";
import { isFromNewerModule, ledgerOf, ledgersOf, ordersOf } from "./flags.js";
import { actorAt, knownActors, messageAt, report, t } from "./foundry.js";
import { showCard } from "./late-writes.js";
import { isLead } from "./lead.js";
import { obey } from "./orders.js";
import { rewind, withSpareDice } from "./rewind.js";
import { isReady } from "./service.js";
import { needsService, settle } from "./settle.js";
import { Unreachable } from "./shared/client.js";
import { removeDuplicates } from "./statuses.js";

const RETRY_MS = 5000;
const LETTERS = "letters";

/** The actors being worked on, and whether anything has happened to each meanwhile. @type {Map<string, boolean>} */
const working = new Map();

/** @param {Actor} actor */
export const drain = ({ uuid }) => keepAt(uuid, () => takeOneStep(uuid));

export const deliverLetters = () => keepAt(LETTERS, deliverOneLetter);

/**
 * @param {string} job an actor's uuid, or the letters
 * @param {() => Promise<boolean>} step says whether there may be more to do
 */
async function keepAt(job, step) {
  if (!isLead()) return;
  const started = working.has(job);
  working.set(job, true);
  if (started) return;
  try {
    while (working.get(job)) {
      working.set(job, false);
      // Foundry refuses a card or a deletion that the last lead's late write has just made. A second look sees that.
      while (await step().catch(step));
    }
  } catch (error) {
    // A lost connection drains everything when it is back, and a deleted actor has no queue.
    if (!(error instanceof Unreachable) && isLead() && (job === LETTERS || actorAt(job))) {
      report(error);
      setTimeout(drainAll, RETRY_MS);
    }
  } finally {
    working.delete(job);
  }
}

export function drainAll() {
  if (!isLead()) return;
  deliverLetters();
  knownActors().forEach(drain);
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
  const ledger = ledgerOf(actor);
  const { queue } = ledger;
  const unfinished = queue.find(({ chores }) => chores);
  const [order] = ordersOf(actor);
  // A step back cannot wait its turn: what is being asked may be the very roll that it takes back.
  const stepBack = queue.find(({ turn }) => turn?.rewinds);
  // The card is the only way to answer, and GMs clear the chat log.
  const cardless = queue.find(({ id, state, carded }) => carded && state !== "new" && !messageAt(id));
  const head = queue.find(({ state }) => state !== "refused");
  const joining = !unfinished && !order && joinedToStruck(actor, ledger, isReady());
  // While turns still matter, the next one's write tidies up for nothing.
  const untidy = ledger.taken.length > 0 && !ledger.ticking && !ledger.due.length;

  if (ledgersOf(actor).length > 1) await commit(actor, ledger, {});
  else if (unfinished) await finish(actor, ledger, unfinished);
  else if (order) await commit(actor, ledger, { ...obey(actor, ledger, order), order: order.id });
  else if (stepBack) await commit(actor, ledger, rewind(actor, ledger, stepBack));
  else if (joining) await commit(actor, ledger, joining);
  else if (cardless) await showCard(actor, cardless);
  else if (head && isOvertaken(queue, head)) {
    await commit(actor, ledger, { entries: [again(head)] });
  } else if (head?.state === "new" && (isReady() || !needsService(head))) {
    await commit(actor, ledger, withSpareDice(ledger, head) ?? (await settle(actor, ledger, head)));
  } else if (untidy) await commit(actor, ledger, {});
  else {
    await removeDuplicates(actor);
    return false;
  }
  return true;
}
