// Should the app panic, puts up a plain page with the user's script.
"use strict";

let lastScript = "";

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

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
