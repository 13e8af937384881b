// Loads the app, gives it the site's files, and rescues the script should it stop. The same code runs on a web host
// and in the one offline file, where every file is a base64 block in the page.
"use strict";

/** The offline file as it was opened, before the app drew anything: the mould for a saved copy. */
const mould = document.querySelector("[data-file]") && `<!doctype html>\n${document.documentElement.outerHTML}`;
/** @type {Map<string, Promise<string>>} */
const fetchedEarly = new Map();
let lastScript = "";

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} path */
const packedUrl = (path) => document.querySelector(`[data-file="${CSS.escape(path)}"]`)?.textContent ?? "";

/**
 * Rejects with the cause, as half a sentence.
 * @param {string} path
 */
async function load(path) {
  if (mould && !packedUrl(path)) throw "it is not in this offline copy";
  const response = await fetch(mould ? packedUrl(path) : path).catch(() => Promise.reject("there is no connection"));
  if (!response.ok) throw response.status === 404 ? "the site has no such file" : `the site answered ${response.status}`;
  return response;
}

/** @param {string} path */
const loadText = async (path) => (await load(path)).text();

/** @param {string} path */
function fetchEarly(path) {
  const text = loadText(path);
  // The app reports a failure if it turns out to need the file.
  text.catch(() => {});
  fetchedEarly.set(path, text);
  return text;
}

/** Fetches the index and the likely profile while the wasm is still on its way. A wrong guess does no harm. */
async function fetchFirstProfile() {
  const index = await fetchEarly("profiles/index.toml").catch(() => "");
  const id = new URLSearchParams(location.search).get("cluster") ?? /^default *= *"(.+?)"/m.exec(index)?.[1];
  if (id && index.includes(`"${id}"`)) void fetchEarly(`profiles/${id}.toml`);
}

async function loadWasm() {
  if (!mould) return fetch(/** @type {HTMLLinkElement} */ (byId("wasm")).href);
  const { body } = await load("app.wasm.gz");
  const headers = { "Content-Type": "application/wasm" };
  return new Response(body?.pipeThrough(new DecompressionStream("gzip")), { headers });
}

/** @param {unknown} error */
function rescue(error) {
  const fatal = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
  if (!fatal || byId("rescued")) return;
  document.body.replaceChildren(/** @type {HTMLTemplateElement} */ (byId("rescue")).content);
  byId("rescued").textContent = lastScript;
  const file = new Blob([lastScript], { type: "application/octet-stream" });
  byId("rescued-file").setAttribute("href", URL.createObjectURL(file));
  byId("rescued").focus();
}

/** Asks the service worker to save the site, or to look for changes. It answers if a newer edition is ready. */
async function keepOffline() {
  if (mould || !navigator.serviceWorker) return;
  navigator.serviceWorker.onmessage = ({ data }) => {
    document.documentElement.dataset.offline = data;
    if (data === "newer") dispatchEvent(new Event("jobsmith-newer"));
  };
  await navigator.serviceWorker.register("service-worker.js");
  (await navigator.serviceWorker.ready).active?.postMessage("refresh");
}

// What src/ui/platform/host.rs calls.
Object.assign(globalThis, {
  jobsmithHost: {
    /** @param {string} path */
    file(path) {
      const early = fetchedEarly.get(path);
      fetchedEarly.delete(path);
      return early ?? loadText(path);
    },
    /** @param {string} path */
    url: (path) => (mould ? packedUrl(path) : path),
    /** @param {string} script */
    keepForRescue(script) {
      lastScript = script;
    },
    ready() {
      byId("opening")?.remove();
      document.documentElement.dataset.ready = "";
      performance.mark("usable");
      // Without a service worker, as in a private window, the site still works online.
      keepOffline().catch(() => {});
    },
  },
});

addEventListener("error", (event) => rescue(event.error));
addEventListener("unhandledrejection", (event) => rescue(event.reason));
void fetchFirstProfile();
wasm_bindgen({ module_or_path: loadWasm() }).catch((error) => {
  byId("opening-status").textContent = `The builder could not be loaded (${error}). Reload the page to try again.`;
  rescue(error);
});
