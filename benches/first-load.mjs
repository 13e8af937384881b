// Counts every byte that a first visit takes from a host that gzips, and fails past the ceiling.
// @ts-check
import { DIST, launch, ready, savedOffline } from "../tests/browser/support/browser.js";
import { serve } from "../tests/browser/support/server.js";

const TARGET = 350_000;
/** The site is above its target. This keeps it from growing unnoticed; lower it whenever the site shrinks. */
const CEILING = 595_000;

const [site, browser] = await Promise.all([serve(DIST, { gzip: true }), launch()]);
const page = await browser.newPage();
await page.goto(site.url);
await ready(page);
await savedOffline(page);
const beforeUse = await page.evaluate(() => {
  const usable = performance.getEntriesByName("usable")[0].startTime;
  return performance.getEntriesByType("resource").flatMap((entry) => (entry.startTime < usable ? entry.name : []));
});
await browser.close();
site.close();

/** @type {Map<string, number>} */
const parts = new Map();
let [total, early] = [0, 0];
for (const { file, bytes } of site.sent) {
  const needed = file === "index.html" || beforeUse.includes(site.url + file);
  const part = needed ? file : `${file.replace(/\/.*/, "/")}, afterwards`;
  parts.set(part, (parts.get(part) ?? 0) + bytes);
  total += bytes;
  early += needed ? bytes : 0;
}

/**
 * @param {string} name
 * @param {number} bytes
 */
const print = (name, bytes) => console.log(`${(bytes / 1000).toFixed(1).padStart(7)} kB  ${name}`);
for (const [part, bytes] of [...parts].toSorted((a, b) => b[1] - a[1])) print(part, bytes);
print("before the page is usable", early);
print("first load, all files, gzip", total);
if (total > TARGET) print(`above the target of ${TARGET / 1000} kB`, total - TARGET);
if (total > CEILING) {
  console.error(`The first load is over its ceiling of ${CEILING / 1000} kB.`);
  process.exitCode = 1;
}
