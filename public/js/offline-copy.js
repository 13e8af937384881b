// Makes the copy of the offline file that a trainer hands out.
"use strict";

const OFFLINE_FILE = "jobsmith-offline.html";

/**
 * The offline file, with the site's files as they are now and a bundle of the user's own.
 * @param {string} bundlePath
 * @param {string} bundle
 */
async function offlineCopy(bundlePath, bundle) {
  const files = new Map([[bundlePath, new Blob([bundle])]]);
  const named = (/** @type {string} */ cause) => Promise.reject(`${cause} (${OFFLINE_FILE})`);
  const page = mould || (await loadText(OFFLINE_FILE).catch(named));
  await visitSiteFiles(async (path) => {
    const response = await load(path).catch((cause) => (cause === MISSING ? null : Promise.reject(cause)));
    if (!response) return "";
    const blob = await response.blob();
    files.set(path, blob);
    return readBlob(blob);
  });
  let blocks = "";
  for (const [path, blob] of files) {
    blocks += `<script type="text/plain" data-file="${encodeURI(path)}">${await readBlob(blob, "readAsDataURL")}<\x2fscript>`;
  }
  return page.replace(/(<div id="site-files" hidden="">).*?(<\/div>)/s, (_, open, close) => open + blocks + close);
}
