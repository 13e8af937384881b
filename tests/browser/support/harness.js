// What every browser test uses. A test fails if its pages log an error, break the Content-Security-Policy or ask
// anything of another origin.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import axe from "axe-core";
import { DESKTOP, DIST, ROOT, launch, ready } from "./browser.js";
import { serve } from "./server.js";
import { atEnd } from "./teardown.js";

export { DESKTOP, DIST, PHONE, ROOT, clustersNamed, ready, savedOffline } from "./browser.js";

const browsers = {};
after(() => Promise.all(Object.values(browsers).map(async (browser) => (await browser).close())));

/** A folder that lasts as long as the test. */
export function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "jobsmith-"));
  atEnd(t, "folders", () => rmSync(folder, { recursive: true }));
  return folder;
}

/** Serves a folder, by default a copy of the built site that the test may edit. */
export async function host(t, { folder, ...options } = {}) {
  if (!folder) cpSync(DIST, (folder = scratch(t)), { recursive: true });
  const site = await serve(folder, options);
  atEnd(t, "servers", site.close);
  return Object.assign(site, { folder });
}

/**
 * A person with a browser of their own. `expected` matches the errors that the test provokes, `origin` allows an
 * address that is not opened by `visit`, and `bare: false` asks for the whole of Chromium. Other options are
 * Playwright's for a context.
 */
export async function visitor(t, { expected, origin, bare = true, ...options } = {}) {
  const context = await (await (browsers[bare] ??= launch({ bare }))).newContext({
    viewport: DESKTOP,
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  context.setDefaultTimeout(15_000);
  const faults = [];
  const origins = new Set(["null", origin && new URL(origin).origin]);
  const fault = (text) => expected?.test(text) || faults.push(text);
  // Chromium logs each violation of the policy as an error.
  context.on("console", (message) => message.type() === "error" && fault(`${message.text()} ${message.location().url}`));
  context.on("weberror", (error) => fault(String(error.error().stack)));
  context.on("request", (request) => origins.has(new URL(request.url()).origin) || faults.push(`asked ${request.url()}`));
  atEnd(t, "browsers", () => context.close());
  atEnd(t, "checks", () => assert.deepEqual(faults, []));
  return {
    context,
    /** Opens an address in a new tab and waits for the app. */
    async visit(url) {
      origins.add(new URL(url).origin);
      const page = await context.newPage();
      await page.goto(url);
      await ready(page);
      return page;
    },
  };
}

/** Opens the built site, as in `open(t, "?cluster=g2", { viewport: PHONE, colorScheme: "dark" })`. */
export async function open(t, address = "", options = {}) {
  const site = await host(t, { folder: DIST });
  return (await visitor(t, options)).visit(site.url + address);
}

/** Fails on any WCAG 2.2 AA violation in what the page now shows. */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];
  const { violations } = await page.evaluate((options) => globalThis.axe.run(options), { runOnly, preload: false });
  const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
  assert.deepEqual(found, []);
}

/** The file that `act` makes the page download. */
export async function downloaded(page, act) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}

export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

/** Retries an assertion until it holds. */
export async function eventually(check) {
  const deadline = Date.now() + 15_000;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
}

/** Runs the command line: `$JOBSMITH`, or the one that `cargo build` made. Returns `{ status, stdout, stderr }`. */
export function jobsmith(...args) {
  const result = spawnSync(process.env.JOBSMITH ?? join(ROOT, "target/debug/jobsmith"), args, { encoding: "utf8" });
  if (result.error) throw result.error;
  return result;
}
