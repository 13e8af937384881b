import assert from "node:assert/strict";
import test from "node:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DIST, PHONE, ROOT, assertAccessible, downloaded, host, open, ready, visitor } from "./support/harness.js";
import { script } from "./support/builder.js";
import { click, shareLink, type } from "./support/sharing.js";

const answers = JSON.parse(readFileSync(join(ROOT, "tests/lessons/answers.json"), "utf8"));
const sample = readFileSync(join(ROOT, "tests/lessons/samples/lesson-1.toml"), "utf8");

const banner = (page) => page.getByRole("region", { name: "Lesson", exact: true });
const showList = (page) => page.getByText("Lessons", { exact: true }).first().click();
const solved = (page) => banner(page).getByText("Solved", { exact: true }).waitFor();
const unsolved = (page) => banner(page).getByText("Not yet:").first().waitFor({ state: "attached" });
const openFile = (page, text) =>
  page.getByLabel("Open a lesson").setInputFiles({ name: "mine.toml", mimeType: "text/plain", buffer: Buffer.from(text) });

async function answer(page, replacements) {
  const replace = (text, [old, mended]) => text.replace(old, () => mended);
  await type(page, Object.entries(replacements).reduce(replace, await script(page)));
}

async function begin(page, title) {
  await showList(page);
  await click(page, `Start: ${title}`);
  await unsolved(page);
}

test("a learner solves every lesson in turn, and the progress is kept", async (t) => {
  const page = await open(t);
  await begin(page, "Tasks or threads?");
  for (const { right } of Object.values(answers)) {
    await unsolved(page);
    await answer(page, right[0]);
    await solved(page);
    await click(page, "Next lesson");
  }
  const all = `${Object.keys(answers).length} of ${Object.keys(answers).length} solved`;
  await page.getByText(all).waitFor();
  await page.reload();
  await ready(page);
  await showList(page);
  await page.getByText(all).waitFor();
});

test("Back and Forward move between the views, and a reload stays on one", async (t) => {
  const page = await open(t, "?cluster=g2");
  const showing = (view) => page.locator(".tabs [aria-current=page]", { hasText: view }).waitFor();
  await begin(page, "Tasks or threads?");
  await page.goBack();
  await showing("Lessons");
  assert.equal(new URL(page.url()).search, "");
  await page.reload();
  await showing("Lessons");
  await page.goForward();
  await unsolved(page);
  assert.equal(await page.evaluate(() => history.length), 4);
});

test("hints come one at a time, and a lesson survives a reload and can be started again", async (t) => {
  const page = await open(t);
  await begin(page, "Sixteen what?");
  await banner(page).getByText("Now: 16 MB").waitFor();
  await click(page, "Show a hint");
  await click(page, "Another hint");
  await banner(page).getByText("A bare number is megabytes.").waitFor();
  assert.equal(await banner(page).locator(".hints li").count(), 2);
  await answer(page, { "--mem=16": "--mem=2G" });
  await page.reload();
  await banner(page).getByText("Now: 2 GB").waitFor();
  await click(page, "Restart the lesson");
  await banner(page).getByText("Now: 16 MB").waitFor();
  await click(page, "Leave the lesson");
  await banner(page).waitFor({ state: "detached" });
});

test("emptying the queue does not solve a lesson", async (t) => {
  const page = await open(t);
  await begin(page, "Slip in by backfill");
  await page.getByRole("tab", { name: "Queue" }).click();
  await click(page, "Empty");
  await answer(page, { "08:00:00": "07:00:00" });
  await click(page, "Go back to them");
  await banner(page).getByText("Now: Waits in the queue").waitFor();
  assert.match(await script(page), /07:00:00/);
  await showList(page);
  await page.getByText(/^0 of \d+ solved/).waitFor();
});

test("a trainer opens a lesson, and hands it out by link and by file", async (t) => {
  const site = await host(t, { folder: DIST });
  const trainer = await (await visitor(t)).visit(site.url);
  await showList(trainer);
  await openFile(trainer, sample.replace("hints =", "hint ="));
  await trainer.getByRole("alert").getByText("mine.toml:5: hint: Unknown key").waitFor();
  await openFile(trainer, sample);
  const file = await downloaded(trainer, () => click(trainer, "Download: Room for one more"));
  assert.deepEqual(file, { name: "room-for-one-more.toml", text: sample });
  await click(trainer, "Start: Room for one more");
  await unsolved(trainer);

  const learner = await (await visitor(t)).visit(await shareLink(trainer));
  await banner(learner).getByText("From a link").waitFor();
  await unsolved(learner);
  await answer(learner, { "-c 8": "-c 4" });
  await solved(learner);
  await banner(learner).getByText("A job starts when all that it asks for is free.").waitFor();
});

test("a site's broken lesson is named, and the others still work", async (t) => {
  const site = await host(t);
  writeFileSync(join(site.folder, "lessons/arrays.toml"), "format = 1\ntitel = 'Arrays'\n");
  const page = await (await visitor(t)).visit(site.url);
  await showList(page);
  await page.getByText("lessons/arrays.toml:2: titel: Unknown key").waitFor();
  await begin(page, "A hybrid layout");
});

for (const options of [{ colorScheme: "light" }, { colorScheme: "dark", viewport: PHONE }]) {
  test(`the list and the banner are accessible, ${options.colorScheme}`, async (t) => {
    const page = await open(t, "", options);
    await showList(page);
    await page.getByText(/^0 of \d+ solved/).waitFor();
    await assertAccessible(page);
    await begin(page, "Killed at 4 hours");
    await click(page, "Show a hint");
    await assertAccessible(page);
  });
}
