// Loads the app, and gives it what src/ui/platform/host.rs asks for.
"use strict";

/** Fetches the index and the likely profile while the wasm is still on its way. A wrong guess does no harm. */
async function fetchFirstProfile() {
  const index = await loadText("profiles/index.toml").catch(() => "");
  const clusters = listed(index, "clusters");
  const guesses = [new URLSearchParams(location.search).get("cluster") ?? "", ...listed(index, "default"), ...clusters];
  const id = guesses.find((guess) => clusters.includes(guess));
  if (id) void loadText(`profiles/${id}.toml`);
}

async function loadWasm() {
  if (!mould) return fetch(/** @type {HTMLLinkElement} */ (byId("wasm")).href);
  const { body } = await load("app.wasm.gz");
  const headers = { "Content-Type": "application/wasm" };
  return new Response(body?.pipeThrough(new DecompressionStream("gzip")), { headers });
}

/** Asks the service worker to save the site, or to look for changes. It answers if a newer edition is ready. */
async function keepOffline() {
  if (mould || !navigator.serviceWorker) return;
  navigator.serviceWorker.addEventListener("message", ({ data }) => {
    document.documentElement.dataset.offline = data;
    if (data === "newer") dispatchEvent(new Event("jobsmith-newer"));
  });
  await navigator.serviceWorker.register("service-worker.js");
  (await navigator.serviceWorker.ready).active?.postMessage("refresh");
}

Object.assign(globalThis, {
  jobsmithHost: {
    file: loadText,
    /** @param {string} path */
    url: (path) => (mould ? packedUrl(path) : path),
    /** @param {string} path */
    isPacked: (path) => Boolean(packedUrl(path)),
    offlineCopy,
    recode,
    /** @param {string} script */
    keepForRescue(script) {
      lastScript = script;
    },
    /** @param {string} name */
    beginSpan: (name) => performance.mark(name),
    /** @param {string} name */
    endSpan(name) {
      performance.measure(name, name);
      performance.clearMarks(name);
      performance.clearMeasures(name);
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
