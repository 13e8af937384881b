// Reads the site's files: from the host, or from the one offline file, where each is a block of base64 in the page.
"use strict";

/** The offline file as it was opened, before the app drew anything: the mould for a saved copy. */
const mould = document.querySelector("[data-file]") && `<!doctype html>\n${document.documentElement.outerHTML}`;
/** @type {Map<string, Promise<string>>} */
const texts = new Map();
const MISSING = "the site has no such file";

/** @param {string} path */
const packedUrl = (path) => document.querySelector(`[data-file="${encodeURI(path)}"]`)?.textContent ?? "";

/**
 * Rejects with the cause, as half a sentence.
 * @param {string} path
 */
async function load(path) {
  if (mould && !packedUrl(path)) throw MISSING;
  const response = await fetch(mould ? packedUrl(path) : path).catch(() => Promise.reject("there is no connection"));
  if (!response.ok) throw response.status === 404 ? MISSING : `the site answered ${response.status}`;
  return response;
}

/**
 * Fetches a file once for the life of the page, unless that fails or the path has a query.
 * @param {string} path
 */
function loadText(path) {
  const text = texts.get(path) ?? load(path).then(async (response) => readBlob(await response.blob()));
  if (!path.includes("?")) texts.set(path, text);
  text.catch(() => texts.delete(path));
  return text;
}
