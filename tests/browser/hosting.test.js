import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { capture } from "../../benches/capture.mjs";
import { DIST, ROOT, assertAccessible, clustersNamed, downloaded, host, jobsmith, scratch, visitor } from "./support/harness.js";
import { click, clusterPicker, edit, profileNamed, shareLink } from "./support/sharing.js";

const MINUTE = 60_000;

test("an admin unpacks the archive under a sub-path and makes it the site's own", async (t) => {
  const root = scratch(t);
  const archive = execFileSync(join(ROOT, "scripts/lib/pack-archive"), [scratch(t)], { encoding: "utf8" }).trim();
  execFileSync("tar", ["-xzf", archive, "-C", root]);
  const site = await host(t, { folder: join(root, "jobsmith"), path: "/research/tools/jobsmith/" });
  writeFileSync(join(site.folder, "profiles/aurora.toml"), profileNamed("Aurora"));
  copyFileSync(join(site.folder, "icons/icon-192.png"), join(site.folder, "logo.png"));
  edit(site, "profiles/index.toml", () => `format = 1
name = "Research Computing"
logo = "logo.png"
help = "https://example.org/hpc/help"
default = "aurora"
clusters = ["workshop", "aurora"]
`);

  const page = await (await visitor(t)).visit(site.url);
  assert.equal(await clusterPicker(page).inputValue(), "aurora");
  await page.getByRole("banner").getByText("Research Computing").waitFor();
  await page.waitForFunction(() => document.querySelector("header img").naturalWidth === 192);
  assert.match((await downloaded(page, () => click(page, "Download"))).text, /^#!\/bin\/bash\n/);
  await click(page, "Help");
  await page.locator('a[href="https://example.org/hpc/help"]').first().waitFor();
});

test("the page is readable before the app arrives, and says so if it never does", async (t) => {
  const site = await host(t);
  rmSync(join(site.folder, readdirSync(site.folder).find((name) => name.endsWith(".wasm"))));
  const page = await (await visitor(t, { expected: /404/, origin: site.url })).context.newPage();
  await page.goto(site.url);
  await page.getByText("Build a Slurm job script").waitFor();
  await page.getByText("The builder could not be loaded").waitFor();
  await assertAccessible(page);
});

test("a first visit fetches each file that it needs once", async (t) => {
  const site = await host(t, { folder: DIST, cacheControl: "no-store" });
  await clustersNamed(await (await visitor(t, { serviceWorkers: "block" })).visit(site.url));
  const files = site.sent.map(({ file }) => file).filter((file) => !file.startsWith("icons/"));
  assert.deepEqual(files, [...new Set(files)]);
});

/** A site with a cluster of its own, and `cron(age)` to write its live queue. */
async function liveSite(t) {
  const [site, file] = [await host(t), join(scratch(t), "capture.txt")];
  writeFileSync(file, capture(20, 1));
  writeFileSync(join(site.folder, "profiles/aurora.toml"), jobsmith("import", file).stdout);
  edit(site, "profiles/index.toml", () => 'format = 1\nclusters = ["aurora"]\n[snapshots]\naurora = "queue.toml"\n');
  const cron = (age) => {
    const taken = new Date(Date.now() - age);
    utimesSync(file, taken, taken);
    writeFileSync(join(site.folder, "queue.toml"), jobsmith("snapshot", file).stdout);
  };
  return { site, cron };
}

test("the page opens on the live queue, shows its age and keeps it fresh", async (t) => {
  const { site, cron } = await liveSite(t);
  cron(7 * MINUTE);
  const user = await visitor(t, { timezoneId: "Asia/Tokyo" });
  await user.context.clock.install();
  const page = await user.visit(site.url);
  await page.getByText("taken 7 min ago").first().waitFor();
  cron(0);
  await page.clock.fastForward(2 * MINUTE);
  await page.getByText("taken 2 min ago").first().waitFor();
});

test("a link keeps the live queue as its sender saw it", async (t) => {
  const { site, cron } = await liveSite(t);
  cron(7 * MINUTE);
  const link = await shareLink(await (await visitor(t)).visit(site.url));
  cron(0);
  await (await (await visitor(t)).visit(link)).getByText("taken 7 min ago").first().waitFor();
});

test("a missing, stale or spoilt live queue gives way to a practice queue, and the page says so", async (t) => {
  const { site, cron } = await liveSite(t);
  const user = await visitor(t, { expected: /404.*queue\.toml/ });
  const says = async (cause) => (await user.visit(site.url)).getByText(cause).getByText("practice queue instead").waitFor();
  await says("could not be loaded");
  cron(180 * MINUTE);
  await says("stale: it was taken 3 h ago");
  edit(site, "queue.toml", () => "");
  await says("could not be read");
});
