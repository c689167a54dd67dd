/**
 * Keeps one whole version of the site for use offline. Each version's files are in a folder of their own, so no page
 * can get another's. A new version waits until a page asks for it, or until every page is closed.
 */

/** The build fills in this version's folder, and each file's hash. @type {{folder: string, files: Record<string, string>}} */
const VERSION = { folder: "", files: {} };

/** Typed loosely, since the checker has a window's types and not a service worker's. @type {any} */
const worker = self;
/** @type {ServiceWorkerRegistration} */
const registration = worker.registration;
const { scope } = registration;
/** Other sites on this origin have caches too. */
const OURS = `knockdown ${scope} `;
const CACHE = OURS + VERSION.folder;
const PAGE = "index.html";

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(fill());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(takeOver());

worker.onmessage = (/** @type {any} */ event) => {
  if (event.data === "update") worker.skipWaiting();
  if (event.data !== "fill") return;
  const answer = (/** @type {boolean} */ isWhole) => () => event.ports[0].postMessage(isWhole);
  event.waitUntil(fill().then(answer(true), answer(false)));
};

worker.onfetch = (/** @type {any} */ event) => {
  const { method, url } = event.request;
  if (method !== "GET" || !url.startsWith(scope)) return;
  const name = url.slice(scope.length).replace(/[?#].*/, "") || PAGE;
  if (!Object.hasOwn(VERSION.files, name)) return;
  const kept = caches.match(keyOf(name), { cacheName: CACHE }).catch(() => undefined);
  event.respondWith(kept.then((response) => response ?? fetch(event.request)));
};

/** By content, so that a file which has not changed is taken over from the last version. @param {string} name */
const keyOf = (name) => `${scope}?${encodeURIComponent(VERSION.files[name])}`;

/** Fetches whatever is not kept yet, or has been cleared away. It fails unless the version is then whole. */
async function fill() {
  const cache = await caches.open(CACHE);
  const keep = async (/** @type {string} */ name) => {
    const key = keyOf(name);
    if (!(await cache.match(key))) await cache.put(key, (await caches.match(key)) ?? (await download(name)));
  };
  await Promise.all(Object.keys(VERSION.files).map(keep));
}

/** Some hosts add to HTML, so the page is known by the folder that it names, and not by its hash. @param {string} name */
async function download(name) {
  const isPage = name === PAGE;
  const response = await fetch(scope + name, { cache: "no-cache", integrity: isPage ? "" : VERSION.files[name] });
  const body = await response.blob();
  if (!response.ok || (isPage && !(await body.text()).includes(VERSION.folder)))
    throw new Error(`${name} is missing, or of another version.`);
  // Made afresh, to shed its address: a module's imports would follow that into an old folder.
  return new Response(body, { headers: { "Content-Type": response.headers.get("Content-Type") ?? "" } });
}

async function takeOver() {
  await worker.clients.claim();
  if (registration.installing || registration.waiting) return; // one of the caches is a newer version's
  for (const name of await caches.keys()) if (name.startsWith(OURS) && name !== CACHE) await caches.delete(name);
}
