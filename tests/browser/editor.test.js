// A script that the user brings or types: opening, pasting, findings, fixes and undo.
import assert from "node:assert/strict";
import test from "node:test";
import { button, download, focusedId, openFile, paste, pointAtLine, script, scriptIs, scriptMatches, shows } from "./support/builder.js";
import { PHONE, eventually, open } from "./support/harness.js";

const MINE = `#!/bin/bash
#SBATCH --job-name=mine
#SBATCH -c 4   # my own spacing
#SBATCH --mem=16
#SBATCH --time=30:00

./solve --threads "$SLURM_CPUS_PER_TASK"
`;

test("a pasted script is previewed, and its fix changes one line and can be undone", async (t) => {
  const page = await open(t, "?cluster=workshop");
  const example = await script(page);
  await paste(page, MINE);
  await scriptIs(page, MINE);
  await shows(page.locator(".summary"), /4 CPUs, 16 MB, up to 30 min/);

  const finding = page.locator("#line-3 .finding");
  await shows(finding, /Warning/);
  const [card, line] = [await finding.boundingBox(), await page.locator("#line-3 .code").boundingBox()];
  assert.ok(Math.abs(card.y - line.y) < 2 && card.x >= line.x + line.width, "the finding is beside its line");
  await finding.getByRole("button", { name: /16 GB/ }).click();
  await scriptIs(page, MINE.replace("--mem=16", "--mem=16G"));
  assert.equal(await finding.count(), 0);

  await page.locator(".toast").getByRole("button", { name: "Undo" }).click();
  await scriptIs(page, MINE);
  await page.keyboard.press("ControlOrMeta+Z");
  await scriptIs(page, example);
  await page.keyboard.press("ControlOrMeta+Shift+Z");
  await scriptIs(page, MINE);
});

test("a whole script pasted into the editor replaces it, and a piece goes in at the caret", async (t) => {
  const page = await open(t, "?cluster=workshop");
  await page.locator("#script").click();
  await paste(page, MINE);
  await scriptIs(page, MINE);
  await page.keyboard.press("ControlOrMeta+End");
  await paste(page, "echo done\n");
  await scriptIs(page, `${MINE}echo done\n`);
});

test("typing keeps the caret in place, and is undone as one step", async (t) => {
  const page = await open(t, "?cluster=workshop");
  await paste(page, MINE);
  await page.locator("#line-3").getByRole("button", { name: "Line 4" }).click();
  await eventually(async () => assert.equal(await focusedId(page), "script"));
  await page.keyboard.press("End");
  await page.keyboard.type("00M # é😀 peak");
  await scriptIs(page, MINE.replace("--mem=16", "--mem=1600M # é😀 peak"));
  await page.keyboard.press("ControlOrMeta+Z");
  await scriptIs(page, MINE);
  await page.keyboard.type("G");
  await scriptIs(page, MINE.replace("--mem=16", "--mem=16G"));
});

test("a line is explained under the pointer and under the caret", async (t) => {
  const page = await open(t, "?cluster=workshop");
  await paste(page, MINE);
  await pointAtLine(page, "--time");
  await shows(page.locator("#explanation"), /^Line 5 .*(time|min)/);
  await page.locator("#script").focus();
  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.press("ArrowDown");
  await shows(page.locator("#explanation"), /^Line 2 .*name/i);
});

for (const [kind, bytes, told] of [
  ["Windows line ends", Buffer.from(MINE.replaceAll("\n", "\r\n")), /line (ends|breaks)/i],
  ["a byte-order mark", Buffer.from(`\ufeff${MINE}`), /byte-order mark/i],
  ["UTF-16", Buffer.from(`\ufeff${MINE}`, "utf16le"), undefined],
]) {
  test(`a file with ${kind} is analysed in full and exports clean`, async (t) => {
    const page = await open(t, "?cluster=workshop");
    await openFile(page, "mine.sh", bytes);
    await shows(page.locator(".summary"), /4 CPUs, 16 MB/);
    if (told) await shows(page.locator(".sheet"), told);
    assert.equal((await download(page)).text, MINE);
  });
}

test("a dropped file is opened", async (t) => {
  const page = await open(t, "?cluster=workshop");
  const dataTransfer = await page.evaluateHandle((text) => {
    const data = new DataTransfer();
    data.items.add(new File([text], "dropped.sh"));
    return data;
  }, MINE);
  await page.dispatchEvent(".steps", "drop", { dataTransfer });
  await scriptIs(page, MINE);
  await shows(page.locator(".toast"), /Opened dropped\.sh/);
});

test("a file that cannot be a script is refused with the cause, and nothing is lost", async (t) => {
  const page = await open(t, "?cluster=workshop");
  const before = await script(page);
  for (const [name, contents, cause] of [
    ["empty.sh", "\n", /empty\.sh is empty/],
    ["a.out", Buffer.from([0x7f, 0x45, 0, 0]), /not a text file/],
    ["huge.sh", "#".repeat((4 << 20) + 1), /limit is 4 MiB/],
  ]) {
    await openFile(page, name, contents);
    await shows(page.locator(".toast"), cause);
  }
  assert.equal(await script(page), before);
});

test("a long script is edited a page at a time, and saved whole", async (t) => {
  const page = await open(t, "?cluster=workshop");
  const long = MINE + Array.from({ length: 20_000 }, (_, step) => `echo "step ${step}"\n`).join("");
  await paste(page, long);
  await shows(page.locator(".pager"), /lines 1 to 400 of 20,007/);
  await button(page, "Later lines").click();
  await scriptMatches(page, /^echo "step 393"\n/);
  await page.locator("#script").focus();
  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.type("# ");
  assert.equal((await download(page)).text, long.replace('echo "step 393"', '# echo "step 393"'));
});

test("markup in a script stays text", async (t) => {
  const page = await open(t, "?cluster=workshop");
  await paste(page, '#!/bin/bash\n#SBATCH --partition="<img src=x><b>bold</b>"\necho "</textarea><h1>hi</h1>"\n');
  await shows(page.locator(".verdict"), /<img src=x><b>bold<\/b>/);
  assert.equal(await page.locator("main img, main b").count(), 0);
});

test("on a phone the findings are listed under the script", async (t) => {
  const page = await open(t, "?cluster=workshop", { viewport: PHONE });
  await paste(page, MINE);
  await page.locator(".findings").getByRole("button", { name: /16 GB/ }).click();
  await scriptMatches(page, /--mem=16G\n/);
});
