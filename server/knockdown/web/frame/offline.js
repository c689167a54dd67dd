/**
 * The static site's use offline, and its updates. The other half is site/service-worker.js.
 * @import { Rules } from "../desk/rules.js"
 */

import { button } from "../../shared_js/dom.js";
import { changed } from "../desk/rules.js";
import { keepSetting, setting } from "../desk/settings.js";
import { notice, tell } from "../ui/notices.js";

const PLAIN_HTTP = "This page cannot work offline, because its address is plain http. Open it by https for that.";
const UNSUPPORTED = "This page cannot work offline: the browser does not allow that here, as in some private windows.";
const NOT_YET = "This page is not saved for use offline yet. That needs a connection, and 15 MB of room.";
const READY = "This page works offline. To install it, use the browser's “Add to Home Screen” or “Install”.";
const NOT_STORED = "Updating would lose this fight, which the browser is not storing. Export it, then close the page.";

/** A sentence for the menu. Empty on a service's page. */
export let offlineState = "";

/**
 * @param {Rules} rules
 * @param {() => boolean} isStored whether the fight would outlast a reload
 */
export async function workOffline(rules, isStored) {
  if (!navigator.serviceWorker) return warnOnce(isSecureContext ? UNSUPPORTED : PLAIN_HTTP);
  offlineState = NOT_YET;
  navigator.storage?.persist?.().catch(() => {});
  // A first visit lets the rules load first, so that their large files are not downloaded twice.
  while (!navigator.serviceWorker.controller && rules.status === "connecting") await changed(rules);

  /** @type {WeakSet<ServiceWorker>} */
  const watched = new WeakSet();
  /** @param {ServiceWorkerRegistration} registration */
  const watch = ({ installing, waiting, active }) => {
    for (const worker of [installing, waiting]) {
      if (!worker || watched.has(worker)) continue;
      watched.add(worker);
      if (active) followUpdate(worker, isStored);
      else worker.onstatechange = () => worker.state === "activated" && fill(worker);
    }
    if (active) fill(active);
  };
  const check = async () => {
    if (document.hidden) return;
    try {
      const registration = await navigator.serviceWorker.register("./service-worker.js");
      registration.onupdatefound = () => watch(registration);
      watch(registration);
      await registration.update();
    } catch (error) {
      // Anything else is a host that cannot be reached just now.
      if (error instanceof DOMException && error.name === "SecurityError") warnOnce(UNSUPPORTED);
    }
  };
  document.addEventListener("visibilitychange", check);
  addEventListener("online", check);
  check();
}

/** @param {string} why */
function warnOnce(why) {
  offlineState = why;
  const dismiss = () => {
    keepSetting("offline", "warned");
    notice("offline", "");
  };
  notice("offline", !setting("offline") && why, button("Dismiss", dismiss, { class: "quiet small" }));
}

/** Has it make sure that every file is still kept. @param {ServiceWorker} worker */
function fill(worker) {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data: isWhole }) => {
    offlineState = isWhole ? READY : NOT_YET;
  };
  worker.postMessage("fill", [port2]);
}

/** Tabs share the fight, so when one of them takes the update, the rest follow. @type {(worker: ServiceWorker, isStored: () => boolean) => void} */
function followUpdate(worker, isStored) {
  const offer = (/** @type {string} */ text, /** @type {() => void} */ take) =>
    notice(
      "update",
      text,
      button("Update", () => (isStored() ? take() : tell(NOT_STORED)), { class: "small" }),
      button("Later", () => notice("update", ""), { class: "quiet small" }),
    );
  const onChange = () => {
    if (worker.state === "installed")
      offer("A new version is ready. Your fight is kept.", () => worker.postMessage("update"));
    else if (worker.state === "redundant") notice("update", "");
    else if (worker.state !== "activated") return;
    else if (isStored() && !document.querySelector("dialog[open]")) location.reload();
    else offer("Another tab has the new version. Update this one too.", () => location.reload());
  };
  worker.onstatechange = onChange;
  onChange();
}
