/**
 * One value in the browser's database. IndexedDB has transactions, which keep two tabs from overwriting each other;
 * localStorage has none, and a plain http page has no locks.
 */

import { STORAGE_NAME } from "./hosting.js";

const SHELF = "page";

/** @type {Promise<IDBDatabase> | null} */
let opening = null;

function database() {
  opening ??= new Promise((resolve, reject) => {
    const request = indexedDB.open(STORAGE_NAME, 1);
    request.onupgradeneeded = () => request.result.createObjectStore(SHELF);
    request.onsuccess = () => {
      request.result.onversionchange = () => request.result.close();
      resolve(request.result);
    };
    request.onerror = () => reject(request.error);
  });
  return opening;
}

/**
 * Reads and writes in one transaction.
 * @param {string} key
 * @param {(stored: any) => any} change returns what to store, or undefined to leave it
 * @returns {Promise<void>}
 */
async function transact(key, change) {
  try {
    const transaction = (await database()).transaction(SHELF, "readwrite");
    const shelf = transaction.objectStore(SHELF);
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
      const request = shelf.get(key);
      request.onsuccess = () => {
        try {
          const next = change(request.result);
          if (next !== undefined) shelf.put(next, key);
        } catch (error) {
          reject(error);
        }
      };
    });
  } catch (error) {
    opening = null; // a phone may close the database while the page sleeps
    throw error;
  }
}

/** @template {{stamp: number}} Value `stamp` counts the writes */
export class Store {
  /** Why the latest value is only in this tab's memory. @type {"" | "full" | "blocked"} */
  trouble = "";
  /** @type {Value | undefined} */
  #latest;
  /** The stamp that the database had when this tab last agreed with it. */
  #agreed = 0;
  #turns = Promise.resolve();
  #channel;

  /**
   * @param {string} key
   * @param {(stored: any) => Value} read makes a whole value of whatever was stored, or of nothing
   * @param {() => void} onOtherTab
   */
  constructor(key, read, onOtherTab) {
    this.key = key;
    this.read = read;
    this.#channel = new BroadcastChannel(`${STORAGE_NAME}.${key}`);
    this.#channel.onmessage = onOtherTab;
  }

  close() {
    this.#channel.onmessage = null;
  }

  /**
   * @param {(value: Value) => unknown} [edit] changes the value in place, or returns false. It must not
   *   throw, and is run again if the database fails.
   * @returns {Promise<Value>} as it now stands
   */
  update(edit = () => false) {
    const done = this.#turns.then(() => this.#update(edit));
    this.#turns = done.then(
      () => {},
      () => {},
    );
    return done;
  }

  /** @param {(value: Value) => unknown} edit */
  async #update(edit) {
    /** @param {unknown} stored */
    const edited = (stored) => {
      const value = this.read(stored);
      const changed = edit(value) !== false;
      if (changed) value.stamp += 1;
      return { value, changed };
    };
    for (const isLastTry of [false, true]) {
      try {
        return await this.#save(edited);
      } catch (error) {
        if (isLastTry) this.trouble = /** @type {Error} */ (error)?.name === "QuotaExceededError" ? "full" : "blocked";
      }
    }
    this.#latest = edited(structuredClone(this.#latest)).value;
    return this.#latest;
  }

  /** @param {(stored: unknown) => {value: Value, changed: boolean}} edited */
  async #save(edited) {
    let next = /** @type {{value: Value, changed: boolean} | undefined} */ (undefined);
    const isAhead = this.#latest !== undefined && this.#latest.stamp !== this.#agreed;
    await transact(this.key, (stored) => {
      if (isAhead && (stored?.stamp ?? 0) !== this.#agreed) throw new Error("Another tab has saved since.");
      next = edited(isAhead ? structuredClone(this.#latest) : stored);
      return next.changed || isAhead ? next.value : undefined;
    });
    const { value, changed } = /** @type {NonNullable<typeof next>} */ (next);
    if (changed || isAhead) this.#channel.postMessage(null);
    this.trouble = "";
    this.#agreed = value.stamp;
    this.#latest = value;
    return value;
  }
}
