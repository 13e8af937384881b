import assert from "node:assert/strict";
import test from "node:test";
import { DIST, assertAccessible, downloaded, host, open, ready, visitor } from "./support/harness.js";
import { script, scriptIs } from "./support/builder.js";
import { click, clusterPicker, job, type, write } from "./support/sharing.js";

test("a draft survives a reload at once after typing, with its cluster", async (t) => {
  const page = await open(t, "?cluster=g2");
  await type(page, job("quick"));
  await page.reload();
  await scriptIs(page, job("quick"));
  assert.equal(await clusterPicker(page).inputValue(), "g2");
});

test("two tabs each keep their own work", async (t) => {
  const [site, user] = [await host(t, { folder: DIST }), await visitor(t)];
  const first = await user.visit(site.url);
  await write(first, "first");
  const second = await user.visit(site.url);
  assert.equal(await script(second), job("first"));
  await write(second, "second");
  await Promise.all([first.reload(), second.reload()]);
  await scriptIs(first, job("first"));
  await scriptIs(second, job("second"));

  await Promise.all([first.close(), second.close()]);
  const later = await user.visit(site.url);
  assert.equal(await script(later), job("second"));
  await click(later, "Share");
  await click(later, "first on workshop");
  await scriptIs(later, job("first"));
});

test("a duplicated tab does not write over its twin", async (t) => {
  const page = await open(t);
  await write(page, "start");
  const [twin] = await Promise.all([page.waitForEvent("popup"), page.evaluate(() => void window.open(location.href))]);
  await ready(twin);
  await write(twin, "twin");
  await write(page, "original");
  await twin.reload();
  await scriptIs(twin, job("twin"));
});

test("an address that names a cluster opens it, and the draft for another is kept", async (t) => {
  const page = await open(t, "?cluster=g2");
  await write(page, "on-g2");
  const home = page.url();
  await page.goto(`${home}?cluster=grace`);
  await ready(page);
  assert.equal(await clusterPicker(page).inputValue(), "grace");
  await write(page, "on-grace");
  await page.goto(`${home}?cluster=g2`);
  await scriptIs(page, job("on-g2"));
});

test("a full storage is reported, and saving resumes once there is room", async (t) => {
  const page = await open(t);
  await page.evaluate(() => {
    for (let size = 1 << 23; size >= 1; size >>= 1) {
      try {
        localStorage.setItem(`filler${size}`, "x".repeat(size));
      } catch {
        // Too large: try half.
      }
    }
  });
  await type(page, job("no-room"));
  const warning = page.getByText("storage is full, so your work is not being saved");
  await warning.waitFor();
  assert.match((await downloaded(page, () => click(page, "Download"))).text, /no-room/);
  await page.evaluate(() => localStorage.clear());
  await write(page, "room");
  await warning.waitFor({ state: "hidden" });
});

test("a blocked storage is reported, and the app goes on", async (t) => {
  const user = await visitor(t);
  await user.context.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get });
  });
  const page = await user.visit((await host(t, { folder: DIST })).url);
  await type(page, job("blocked"));
  await page.getByText("does not let the page store anything").waitFor();
  assert.match((await downloaded(page, () => click(page, "Download"))).text, /blocked/);
});

test("should the app panic, the user still gets their script", async (t) => {
  const page = await open(t, "", { expected: /unreachable/ });
  await write(page, "saved");
  // The app has no known panic, so a trap like a panic's is raised in the midst of its analysis.
  await page.evaluate(() => {
    globalThis.jobsmithHost.beginSpan = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  await type(page, job("last-words"));
  assert.equal(await page.getByLabel("Your script").inputValue(), job("last-words"));
  const file = await downloaded(page, () => page.getByRole("link", { name: "Download the script" }).click());
  assert.deepEqual(file, { name: "job.sh", text: job("last-words") });
  await assertAccessible(page);
  await page.getByRole("link", { name: "Start again" }).click();
  await ready(page);
  assert.doesNotMatch(await script(page), /saved|last-words/);
});

test("starting a lesson leaves the draft before it within reach", async (t) => {
  const page = await open(t);
  await write(page, "my-work");
  await click(page, "Lessons");
  await click(page, /^Start: /);
  await page.locator("#script").waitFor();
  await write(page, "in-a-lesson");
  await page.reload();
  await click(page, "Share");
  await click(page, "my-work on workshop");
  await scriptIs(page, job("my-work"));
});
