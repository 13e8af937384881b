// Everyone can use the page: axe in every view, the keyboard, announcements and small screens.
import assert from "node:assert/strict";
import test from "node:test";
import { button, field, focusedId, paste, scriptMatches, settled, shows } from "./support/builder.js";
import { DESKTOP, PHONE, assertAccessible, downloaded, eventually, open, ready } from "./support/harness.js";

const FAULTY = "#!/bin/bash\n#SBATCH --mem=16\n#SBATCH --gres=gpu:99\n#SBATCH --partiton=gpu\n\n./solve &\n";

async function check(page) {
  await settled(page);
  await assertAccessible(page);
}

for (const colorScheme of ["light", "dark"]) {
  test(`no view has an axe violation (${colorScheme})`, async (t) => {
    const page = await open(t, "?cluster=torch", { colorScheme, reducedMotion: "reduce" });
    const more = page.locator('.step[open] .more[aria-expanded="false"]');
    while (await more.count()) await more.first().click();
    await field(page, "time").fill("soon");
    await field(page, "time").press("Enter");
    await check(page);
    for (const name of ["Queue", "Cost and ending", "Placement"]) {
      await page.getByRole("tab", { name }).click();
      await check(page);
    }
    await paste(page, FAULTY);
    await shows(page.locator(".toast"), /Replaced/);
    await check(page);
    for (const name of ["Help", "Share", /^Nodes, limits/]) {
      await button(page, name).click();
      await check(page);
      await page.keyboard.press("Escape");
    }
    for (const name of ["Lessons", "Add your cluster"]) {
      await button(page, name).click();
      await assertAccessible(page);
    }
  });

  test(`no pane of a phone has an axe violation (${colorScheme})`, async (t) => {
    const page = await open(t, "?cluster=workshop", { colorScheme, viewport: PHONE, reducedMotion: "reduce" });
    for (const name of ["Questions", "Preview", "Script"]) {
      await button(page, name).click();
      await check(page);
    }
    await paste(page, FAULTY);
    await check(page);
  });
}

// 200% zoom halves the window's size in CSS pixels.
for (const viewport of [{ width: 320, height: 568 }, { width: DESKTOP.width / 2, height: DESKTOP.height / 2 }]) {
  test(`nothing scrolls sideways at ${viewport.width} px`, async (t) => {
    const page = await open(t, "?cluster=torch", { viewport });
    const fits = async (view) => assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width, view);
    for (const name of ["Questions", "Script", "Preview"]) {
      await button(page, name).click();
      await settled(page);
      await fits(name);
    }
    for (const name of ["Queue", "Cost and ending"]) {
      await page.getByRole("tab", { name }).click();
      await fits(name);
    }
    for (const name of ["Lessons", "Add your cluster"]) {
      await button(page, name).click();
      await fits(name);
    }
  });
}

test("the verdict stays in view at the foot of the questions", async (t) => {
  for (const viewport of [DESKTOP, PHONE]) {
    const page = await open(t, "?cluster=g2", { viewport });
    await field(page, "name").focus();
    const { y, height } = await page.locator("#verdict").boundingBox();
    assert.ok(y >= 0 && y + height < viewport.height / 4, `the verdict is at ${y}`);
  }
});

test("a script is built and downloaded by keyboard alone", async (t) => {
  const page = await open(t, "?cluster=workshop");
  const tabTo = async (selector) => {
    for (let presses = 0; presses < 150; presses++) {
      await page.keyboard.press("Tab");
      if (await page.evaluate((wanted) => document.activeElement.matches(wanted), selector)) return;
    }
    assert.fail(`Tab never reached ${selector}`);
  };
  await tabTo("[name=kind]");
  while (!(await page.locator("[name=kind][value=hybrid]").isChecked())) await page.keyboard.press("ArrowDown");
  for (const [id, text] of [["tasks", "2"], ["cpus", "8"], ["time", "45 min"], ["name", "by-keys"]]) {
    await tabTo(`#field-${id}`);
    await page.keyboard.type(text);
  }
  await scriptMatches(page, /--cpus-per-task=8\b/);

  await tabTo("[role=tab]");
  await page.keyboard.press("ArrowRight");
  await eventually(async () => assert.equal(await focusedId(page), "preview-1"));
  await page.keyboard.press("Home");
  await shows(page.locator("#preview"), /2 tasks/);

  await tabTo(".toolbar .primary");
  const { text } = await downloaded(page, () => page.keyboard.press("Enter"));
  assert.match(text, /--job-name=by-keys/);
  assert.match(text, /--time=00:45:00/);
  await tabTo("#script");
  await tabTo(".closing button");
});

test("a dialog gives the focus back to its button", async (t) => {
  const page = await open(t);
  await button(page, "Help").press("Enter");
  await shows(page.getByRole("dialog", { name: "Help" }), /Slurm's words/);
  await page.keyboard.press("Escape");
  assert.equal(await page.evaluate(() => document.activeElement.textContent), "Help");
});

test("a changed verdict is announced once, when the typing has stopped", async (t) => {
  const page = await open(t, "?cluster=workshop");
  await page.clock.install();
  // A timer that was set before the clock was replaced could not be cancelled.
  await page.reload();
  await ready(page);
  await page.clock.pauseAt(Date.now() + 60_000);
  const announcement = page.locator("#announcement");
  const before = await announcement.textContent();
  await field(page, "memory").clear();
  for (const key of "99999 GB") {
    await page.keyboard.type(key);
    await page.clock.runFor(300);
    assert.equal(await announcement.textContent(), before);
  }
  await page.clock.runFor(2000);
  assert.match(await announcement.textContent(), /refuse.*error/i);
});
