import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { button, focusedId, paste, script, scriptIs, shows } from "./support/builder.js";
import { PHONE, ROOT, assertAccessible, clipboard, downloaded, eventually, jobsmith, open, ready, scratch } from "./support/harness.js";

const CAPTURE_FILE = join(ROOT, "tests/capture/samples/campus.txt");
const CAPTURE = readFileSync(CAPTURE_FILE, "utf8");

const result = (page) => page.locator("#your-cluster");
const editor = (page) => page.getByLabel("Profile", { exact: true });
const mistakes = (page) => page.locator(".profile-editor");
const chosenCluster = (page) => page.locator("#cluster option:checked").textContent();
const download = (page) => downloaded(page, () => button(page, "Download profile").click());

async function openView(t, options, address = "") {
  const page = await open(t, address, options);
  await button(page, "Add your cluster").click();
  return page;
}

async function pasteOutput(page, text) {
  await page.getByLabel("The text of capture.txt").focus();
  await paste(page, text);
}

async function withCampus(t, options) {
  const page = await openView(t, options);
  await pasteOutput(page, CAPTURE);
  await result(page).waitFor();
  return page;
}

async function edit(page, from, to) {
  await editor(page).fill((await editor(page).inputValue()).replace(from, to));
}

async function use(page, name) {
  await button(page, "Keep and use this cluster").click();
  await eventually(async () => assert.equal(await chosenCluster(page), `${name} (yours)`));
}

test("the one command can be copied", async (t) => {
  const page = await openView(t);
  await button(page, /^Copy: /).click();
  await eventually(async () => assert.match(await clipboard(page), /scontrol .*sacctmgr .*> capture\.txt$/));
});

test("pasted output shows its nodes, partitions, limits, queue and gaps", async (t) => {
  const page = await withCampus(t);
  await shows(result(page), /Its queue has \d+ running jobs and \d+ waiting/);
  await shows(result(page), /n\[1-3\]\s+3\s+8 cores, 62\.5 GB/);
  await shows(result(page), /batch \(default\)\s+3\s+2 days/);
  await shows(result(page), /Each user: up to 64 CPUs and 10 running jobs/);
  await shows(result(page), /cannot tell[^]*submit filter[^]*Modules/);
  assert.equal(await focusedId(page), "your-cluster");
});

test("the cluster is used with its live queue, and is still there after a reload", async (t) => {
  const page = await withCampus(t);
  await use(page, "campus");
  const text = "#!/bin/bash\n#SBATCH --nodes=2 --exclusive --time=1-00:00:00\nsrun ./program\n";
  await page.locator("#script").fill(text);
  const file = join(scratch(t), "job.sh");
  writeFileSync(file, text);
  const { reason } = JSON.parse(jobsmith("check", file, "--cluster", CAPTURE_FILE, "--json").stdout);
  const waits = new RegExp(`Reason=${reason.replaceAll("_", " ")}`);
  await shows(page.locator("main"), waits);
  await shows(page.locator("main"), /taken (just now|.* ago)/);
  await page.reload();
  await ready(page);
  await scriptIs(page, text);
  assert.equal(await chosenCluster(page), "campus (yours)");
  await shows(page.locator("main"), waits);
});

test("the download is what the command line imports, and nobody's name is kept", async (t) => {
  const page = await withCampus(t);
  assert.deepEqual(await download(page), { name: "campus.toml", text: jobsmith("import", "--no-users", CAPTURE_FILE).stdout });
  const name = page.getByLabel(/Your user name/);
  await name.fill("bbo");
  await name.blur();
  await shows(result(page), /names no user bbo\. Did you mean bob\?/);
  await name.fill("bob");
  await eventually(async () => assert.doesNotMatch(await editor(page).inputValue(), /"physics"\nusers/));
  await use(page, "campus");
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify(localStorage)), /\b(ada|bob)\b/);
});

test("a dropped file and one saved by PowerShell give the same profile", async (t) => {
  const page = await openView(t);
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "capture.txt"));
    return transfer;
  }, CAPTURE);
  await page.dispatchEvent("h1", "drop", { dataTransfer });
  const dropped = await editor(page).inputValue();
  await editor(page).fill("");
  const buffer = Buffer.from(`\ufeffWelcome!\r\n${CAPTURE.replaceAll("\n", "\r\n")}`, "utf16le");
  await page.getByLabel("Open a file").setInputFiles({ name: "capture.txt", mimeType: "text/plain", buffer });
  await eventually(async () => assert.equal(await editor(page).inputValue(), dropped));
});

test("text that is no capture is told why, and the profile in hand stays", async (t) => {
  const page = await withCampus(t);
  const before = await editor(page).inputValue();
  await pasteOutput(page, "bash: scontrol: command not found");
  await shows(page.locator(".field-error"), /node/);
  assert.equal(await editor(page).inputValue(), before);
});

test("mistakes show as they are typed, and each leads to its line", async (t) => {
  const page = await withCampus(t);
  await edit(page, "max_nodes = 2", "max_node = 2");
  await shows(mistakes(page), /1 mistake[^]*partition\.max_node[^]*Did you mean max_nodes\?/);
  assert.ok(await button(page, "Keep and use this cluster").isDisabled());
  await assertAccessible(page);
  await button(page, /^Line \d+/).click();
  await page.keyboard.type("max_nodes = 1");
  await shows(mistakes(page), /no mistakes/);
  await shows(result(page), /Each job: up to 1 node\./);
});

test("an unfinished profile outlasts another view, a reload and a second paste", async (t) => {
  const page = await withCampus(t);
  await edit(page, 'name = "campus"', 'name = "Half done');
  await button(page, "Build").click();
  await page.reload();
  await ready(page);
  await button(page, "Add your cluster").click();
  assert.match(await editor(page).inputValue(), /Half done/);
  await pasteOutput(page, CAPTURE);
  await button(page, /Go back to the profile before/).click();
  await eventually(async () => assert.match(await editor(page).inputValue(), /Half done/));
});

test("kept profiles are edited in place, never overwritten by a namesake, and can be removed", async (t) => {
  const page = await withCampus(t);
  await edit(page, 'name = "campus"', 'name = "campus"\nabout = "Mine."');
  await use(page, "campus");
  await button(page, "Add your cluster").click();
  await pasteOutput(page, CAPTURE);
  await use(page, "campus");
  await button(page, "Add your cluster").click();
  await button(page, "Edit campus").click();
  await eventually(async () => assert.match(await editor(page).inputValue(), /Mine\./));
  await edit(page, 'name = "campus"', 'name = "<b>Lab</b>"');
  await use(page, "<b>Lab</b>");
  await button(page, "Add your cluster").click();
  const kept = page.getByRole("region", { name: "Kept in this browser" }).locator("strong");
  assert.deepEqual(await kept.allTextContents(), ["<b>Lab</b>", "campus 2"]);
  await button(page, "Remove campus 2").click();
  await eventually(async () => assert.deepEqual(await kept.allTextContents(), ["<b>Lab</b>"]));
});

test("a site's profile can be copied and changed, and the user's script comes along", async (t) => {
  const page = await open(t, "?cluster=pat");
  const text = `${await script(page)}echo done\n`;
  await page.locator("#script").fill(text);
  await button(page, "Add your cluster").click();
  await button(page, "Start from pat's profile").click();
  await shows(result(page), /12 nodes/);
  await use(page, "pat");
  await scriptIs(page, text);
});

test("with blocked storage the cluster is still used, and the user is told", async (t) => {
  const page = await openView(t);
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("Full", "QuotaExceededError");
    };
  });
  await pasteOutput(page, CAPTURE);
  await shows(result(page), /download the profile before you close/);
  await use(page, "campus");
  await shows(page.locator("body"), /was not kept/);
});

test("the view is accessible in the light, and in the dark on a phone", async (t) => {
  for (const options of [{}, { colorScheme: "dark", viewport: { ...PHONE, width: 320 } }]) {
    const page = await withCampus(t, options);
    await assertAccessible(page);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  }
});
