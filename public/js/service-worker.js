// Keeps the site working offline. The site is saved in editions: each a cache that holds every file as it was at one
// moment. A page is opened from the newest edition and stays with it, so it never sees old and new files mixed.
"use strict";

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const HOME = worker.registration.scope;
const PREFIX = `jobsmith ${HOME} `;
/** A cache of short notes: the name of the newest edition, and of each open page's. */
const NOTES = `${PREFIX}notes`;
const NEWEST = "newest";

/** @param {string} key */
async function note(key) {
  return (await caches.match(`notes/${key}`, { cacheName: NOTES }))?.text();
}

/**
 * @param {string} key
 * @param {string} edition
 */
async function setNote(key, edition) {
  await (await caches.open(NOTES)).put(`notes/${key}`, new Response(edition));
}

/** Fetches the whole site. Unchanged files cost the host a "not modified". Rejects unless the app itself is whole. */
async function fetchSite() {
  /** @type {Map<string, Response>} */
  const files = new Map();
  /** @param {string} path */
  const add = async (path) => {
    const url = new URL(path, HOME);
    if (url.origin !== location.origin) return "";
    const response = await fetch(url, { cache: "no-cache" });
    // A slip in an index must not hold back the rest. The page names the missing file to whoever asks for it.
    if (response.status === 404 && !/\.(css|js|wasm)$/.test(path)) return "";
    if (!response.ok) throw new Error(`${path}: ${response.status}`);
    const body = await response.blob();
    files.set(url.href, new Response(body, { headers: response.headers }));
    return /\.(wasm|png)$/.test(path) ? "" : readBlob(body);
  };
  const [page] = await Promise.all([add("./"), visitSiteFiles(add)]);
  // A sign-in page, or a host's "back soon", is not a release.
  if (!page.includes('id="wasm"')) throw new Error("The host did not send the app");
  await Promise.all([...page.matchAll(/<(?:link|script) [^>]*?(?:href|src)="(.+?)"/g)].map(([, path]) => add(path)));
  return files;
}

/**
 * Names an edition by its content.
 * @param {Map<string, Response>} files
 */
async function nameOf(files) {
  const parts = [...files].toSorted(([a], [b]) => (a < b ? -1 : 1));
  const bodies = await Promise.all(parts.map(async ([url, file]) => new Blob([url, await file.clone().blob()])));
  const digest = await crypto.subtle.digest("SHA-256", await new Blob(bodies).arrayBuffer());
  return PREFIX + new BigUint64Array(digest)[0].toString(36);
}

/** Saves the site if it has changed. An edition is announced only once it is whole. */
async function refresh() {
  const files = await fetchSite();
  const edition = await nameOf(files);
  if (edition !== (await note(NEWEST))) {
    const cache = await caches.open(edition);
    await Promise.all([...files].map(([url, file]) => cache.put(url, file)));
    await setNote(NEWEST, edition);
  }
  await dropUnused();
}

/** Deletes the notes of pages that have closed, and the editions that no note names. */
async function dropUnused() {
  const notes = await caches.open(NOTES);
  const used = new Set([NOTES]);
  for (const request of await notes.keys()) {
    const key = request.url.slice(`${HOME}notes/`.length);
    if (key === NEWEST || (await worker.clients.get(key))) used.add((await note(key)) ?? "");
    else await notes.delete(request);
  }
  const unused = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && !used.has(name));
  await Promise.all(unused.map((name) => caches.delete(name)));
}

/**
 * Refreshes, then tells a page how it stands: "saved", "newer" or "unsaved".
 * @param {Client} page
 */
async function refreshFor(page) {
  // Offline, or with the host half-way through an upload, the saved edition stays.
  await navigator.locks.request(PREFIX, refresh).catch(() => {});
  const [newest, own] = await Promise.all([note(NEWEST), note(page.id)]);
  if (newest && !own) await setNote(page.id, newest);
  page.postMessage(!newest ? "unsaved" : own && own !== newest ? "newer" : "saved");
}

/** @param {FetchEvent} event */
async function saved({ request, clientId, resultingClientId }) {
  if (request.mode !== "navigate") {
    const cacheName = await note(clientId);
    return cacheName ? caches.match(request.url, { cacheName, ignoreVary: true }) : undefined;
  }
  const cacheName = await note(NEWEST);
  if (!cacheName || ![HOME, `${HOME}index.html`].includes(request.url.replace(/[?#].*/, ""))) return undefined;
  await setNote(resultingClientId, cacheName);
  return caches.match(HOME, { cacheName, ignoreVary: true });
}

worker.addEventListener("install", () => void worker.skipWaiting());
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("message", (event) => event.waitUntil(refreshFor(/** @type {Client} */ (event.source))));
worker.addEventListener("fetch", (event) => {
  // What no edition holds, such as the live queue, comes from the host.
  const answer = saved(event).catch(() => undefined);
  event.respondWith(answer.then((response) => response ?? fetch(event.request)));
});
