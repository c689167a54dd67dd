/** @import { Done } from "../shared/protocol.js" @import { Entry, Sent } from "../stored.js" */

/** @type {(a: Omit<Sent, "id">, b: Omit<Sent, "id">) => boolean} */
const same = (a, b) => a.to === b.to && JSON.stringify(a.event) === JSON.stringify(b.event);

/**
 * What a result sends to others, against what the entry sent before it was amended or played again.
 * @type {(entry: Entry, result: Done) => {kept: Pick<Entry, "sent" | "sendings">, send?: Sent[], recall?: Sent[]}}
 */
export function sendsOf({ id, sent: before = [], sendings = 0 }, { sends = [] }) {
  if (!before.length && !sends.length) return { kept: {} };
  const standing = before.filter((old) => sends.some((now) => same(old, now)));
  // Ids follow from the entry's, so that two tabs that both settle it send the same.
  const send = sends
    .filter((now) => !before.some((old) => same(old, now)))
    .map((now, index) => ({ ...now, id: id.slice(0, -4) + String(sendings + index).padStart(4, "0") }));
  return {
    kept: { sent: [...standing, ...send], sendings: sendings + send.length },
    send,
    recall: before.filter((old) => !standing.includes(old)),
  };
}
