// Finds the built site and starts the browser.
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { chromium } from "playwright-core";

export const ROOT = resolve(import.meta.dirname, "../../..");
export const DIST = join(ROOT, "dist");
export const DESKTOP = { width: 1440, height: 900 };
export const PHONE = { width: 390, height: 844 };

/** The first of these programs that is on PATH. */
export function onPath(...names) {
  const paths = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const found = paths.find((path) => existsSync(path));
  if (!found) throw new Error(`Install ${names[0]} and put it on PATH`);
  return found;
}

/** Starts Chromium. With `bare`, its headless shell will do, which is quicker. */
export function launch({ bare = false } = {}) {
  const names = [...(bare ? ["chromium-headless-shell"] : []), "chromium", "chromium-browser", "google-chrome"];
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath(...names), args: ["--disable-gpu", "--disable-quic"] });
}

/** Waits until the app has drawn its first verdict. */
export async function ready(page) {
  const settled = page.locator("html[data-ready], #rescued, #opening-status:not(:has-text('Loading the builder'))");
  await settled.first().waitFor({ state: "attached", timeout: 60_000 });
  if (!(await page.locator("html[data-ready]").count())) throw new Error(await page.locator("main").innerText());
}

/** Waits for the fetches that follow the first verdict: they end when the menu has a name for its last cluster. */
export const clustersNamed = (page) =>
  page.waitForFunction(() => {
    const { text, value } = document.querySelector("#cluster option:last-child") ?? {};
    return text !== value;
  });

/** Waits until the service worker holds the edition that the page shows, and the page has stopped fetching. */
export async function savedOffline(page) {
  await page.waitForSelector("html[data-offline=saved]", { state: "attached" });
  await clustersNamed(page);
}
