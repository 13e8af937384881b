// Finds the site's files from its indexes, for the loader and the service worker.
"use strict";

/**
 * Unlike `blob.text()`, this follows a byte-order mark, as in a file saved by PowerShell.
 * @param {Blob} blob
 * @param {"readAsText" | "readAsDataURL"} how
 * @returns {Promise<string>}
 */
const readBlob = (blob, how = "readAsText") =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.addEventListener("loadend", () => resolve(String(reader.result ?? "")));
    reader[how](blob);
  });

/**
 * The strings that a TOML index gives a key, alone or in a list.
 * @param {string} index
 * @param {string} key
 */
function listed(index, key) {
  const bare = index.replace(/("[^"\n]*"|'[^'\n]*')|#.*/g, "$1");
  const value = new RegExp(`^\\s*["']?${key}["']?\\s*=\\s*(\\[[^\\]]*|.*)`, "m").exec(bare)?.[1] ?? "";
  return [...value.matchAll(/"(.*?)"|'(.*?)'/g)].map((match) => match[1] ?? match[2]);
}

/**
 * Visits both indexes and every file that they name. Live queues are left out, since they go stale.
 * @param {(path: string) => Promise<string>} visit Gives a file's text, or "" if it is missing.
 */
async function visitSiteFiles(visit) {
  const [profiles, lessons] = await Promise.all([visit("profiles/index.toml"), visit("lessons/index.toml")]);
  await Promise.all([
    ...listed(profiles, "logo").map((path) => visit(path)),
    ...listed(profiles, "clusters").map((id) => visit(`profiles/${id}.toml`)),
    ...listed(lessons, "lessons").map((id) => visit(`lessons/${id}.toml`)),
  ]);
}
