// The forecast, its offers, the timeline, and how a job ends.
import assert from "node:assert/strict";
import test from "node:test";
import { button, focusedId, script, scriptIs, scriptMatches, settled, shows } from "./support/builder.js";
import { PHONE, assertAccessible, eventually, open } from "./support/harness.js";

const job = (...options) => `#!/bin/bash\n${options.map((option) => `#SBATCH ${option}\n`).join("")}\nsrun ./train\n`;
const H200 = job("--account=torch_pr_000_public", "--gres=gpu:2", "--constraint=h200", "--mem=64G", "--time=12:00:00");

const tab = (page, name) => page.getByRole("tab", { name }).click();
const scrubber = (page) => page.getByRole("slider", { name: "Time" });

/** Opens a script on a cluster's busy queue, with the timeline drawn. */
async function onBusyQueue(t, cluster, text, options) {
  const page = await open(t, `?cluster=${cluster}`, options);
  await page.locator("#script").fill(text);
  await tab(page, "Queue");
  await button(page, "Busy").click();
  await shows(page.locator(".queue-chooser"), /busy practice queue/);
  await settled(page);
  await page.locator(".queue-pictures[aria-busy=false]").waitFor();
  return page;
}

test("an offer, once applied, gives the start that it promised, and can be undone", async (t) => {
  const page = await onBusyQueue(t, "torch", H200);
  const before = await page.locator("#forecast").innerText();
  assert.match(before, /^Starts in about .* on 1 H200 node$/);
  await shows(page.locator(".outlook"), /Wait on 5 busy practice queues.*Chance of starting at once: \d+%/);

  const offer = page.getByRole("group", { name: "Start sooner" }).getByRole("button", { name: /Allow preemption/ });
  const promised = await offer.locator(".gain").innerText();
  await shows(offer, /can be preempted after its first 1 h/);
  await offer.click();
  await scriptMatches(page, /--comment="preemption=yes;requeue=true"/);
  await settled(page);
  const after = (await page.locator("#forecast").innerText()).replace("about ", "");
  assert.ok(after.startsWith(`${promised} on`), `${after} against ${promised}`);
  await eventually(async () => assert.equal(await focusedId(page), "forecast"));

  await button(page, "Undo").click();
  await scriptIs(page, H200);
  await eventually(async () => assert.equal(await page.locator("#forecast").innerText(), before));
});

test("an offer made for an earlier script never replaces what has been typed since", async (t) => {
  const page = await onBusyQueue(t, "torch", H200);
  await page.evaluate(async (text) => {
    const [editor, offer] = [document.querySelector("#script"), document.querySelector(".offer")];
    editor.value = text;
    editor.dispatchEvent(new Event("input", { bubbles: true }));
    offer.click();
  }, `${H200}echo done\n`);
  await settled(page);
  assert.equal(await script(page), `${H200}echo done\n`);
});

test("a slow forecast shows its progress, and can be cancelled and started again", async (t) => {
  const page = await onBusyQueue(t, "torch", H200);
  // A clock that races makes any forecast seem slow, and lets it take only a step at a time.
  await page.evaluate(() => {
    const [now, post] = [Date.now, MessagePort.prototype.postMessage];
    let time = now();
    Date.now = () => (time += 3);
    MessagePort.prototype.postMessage = function (message) {
      setTimeout(() => post.call(this, message), 20);
    };
    globalThis.calmDown = () => ([Date.now, MessagePort.prototype.postMessage] = [now, post]);
  });
  await page.locator("#script").fill(H200.replace("64G", "60G"));
  await page.getByRole("progressbar", { name: "Playing the queue forward" }).waitFor();
  await page.locator(".outlook").getByRole("button", { name: "Cancel" }).click();
  await settled(page);
  assert.equal(await page.locator(".offer").count(), 0);
  await page.evaluate(() => globalThis.calmDown());
  await button(page, "Forecast again").click();
  await button(page, /Allow preemption/).waitFor();
});

test("a job that cannot fit is told why, and one click makes it fit", async (t) => {
  const page = await open(t, "?cluster=g2");
  await page.locator("#script").fill(job("--partition=gpu", "--nodes=1", "--gres=gpu:8", "--mem=400G"));
  await shows(page.locator(".verdict"), /26 nodes in gpu have 8 GPUs, but none has 400 GB of memory/);
  await page.getByRole("group", { name: "Make it fit" }).getByRole("button", { name: /Ask for 375 GB per node/ }).click();
  await scriptMatches(page, /--mem=375G/);
  await shows(page.locator("#forecast"), /^Starts/);
});

test("the timeline shows the job, and the scrubber moves the map and the words with it", async (t) => {
  const page = await onBusyQueue(t, "torch", H200);
  const wait = /in about (.*) on/.exec(await page.locator("#forecast").innerText())[1];
  assert.ok((await page.locator(".lane .job.running").count()) > 5);
  assert.match(await page.locator(".lane .job.ours").first().getAttribute("title"), new RegExp(`starts in ${wait}`));
  const dots = () => page.locator(".cluster-map .ours:not([d=''])").count();
  assert.equal(await dots(), 0);

  await page.getByText("The timeline in words").click();
  await button(page, /Your job (starts|backfills)/).click();
  await shows(page.locator(".queue-map h3"), new RegExp(`The cluster in ${wait}`));
  await shows(page.locator(".timeline table"), /of 8 GPUs in use by \d+ jobs?, with yours/);
  assert.equal(await dots(), 1);
  const [line, bar] = await Promise.all([".playhead > div > span", ".lane .job.ours"].map((it) => page.locator(it).first().boundingBox()));
  assert.ok(Math.abs(line.x - bar.x) < 3, "the line is at the job's start");
  await assertAccessible(page);

  await scrubber(page).press("Home");
  await shows(page.locator(".queue-map h3"), /The cluster now/);
  await scrubber(page).press("ArrowRight");
  assert.match(await scrubber(page).getAttribute("aria-valuetext"), /^in \d+ min$/);
});

test("any node can be brought into the timeline, by the list or by the map", async (t) => {
  const page = await onBusyQueue(t, "torch", H200);
  const first = page.locator(".lane-name").first();
  await page.getByLabel("Nodes to show").selectOption({ label: "68 L40S nodes" });
  await shows(first, /gl001/);
  await button(page, "Later nodes").click();
  await shows(first, /gl013/);
  const map = page.locator(".cluster-map li", { hasText: "186 Standard" }).locator("svg");
  const square = (await map.boundingBox()).width / 24;
  await map.click({ position: { x: square * 13.5, y: square * 1.5 } });
  await shows(first, /cs037/);
});

test("playing runs on until it is paused, in stills if motion is unwanted", async (t) => {
  for (const [reducedMotion, step] of [["no-preference", 1], ["reduce", 20]]) {
    const page = await onBusyQueue(t, "workshop", job("--ntasks=32", "--time=4:00:00"), { reducedMotion });
    const position = async () => Number(await scrubber(page).inputValue());
    await button(page, "Play").click();
    await eventually(async () => assert.ok((await position()) > 0));
    await button(page, "Pause").click();
    const paused = await position();
    assert.equal(paused % step, 0);
    await page.waitForTimeout(300);
    assert.equal(await position(), paused);
  }
});

test("another seed is another day, and the same seed the same", async (t) => {
  const page = await onBusyQueue(t, "workshop", job("--ntasks=32", "--time=4:00:00"));
  const day = () => page.locator(".lanes").innerHTML();
  const first = await day();
  await button(page, "Another day").click();
  await eventually(async () => assert.notEqual(await day(), first));
  await page.getByLabel("Seed").fill("1");
  await page.keyboard.press("Enter");
  await eventually(async () => assert.equal(await day(), first));
});

test("a job that would be killed shows Slurm's message, and its fix lets it complete", async (t) => {
  const page = await open(t, "?cluster=g2", { colorScheme: "dark" });
  await page.locator("#script").fill(job("--partition=default_partition"));
  await tab(page, "Cost and ending");
  await shows(page.locator(".run"), /4\s+CPU-hours[^]*can preempt it at any time/);
  await page.getByLabel("Real run time").fill("soon");
  assert.equal(await page.locator(".run .field-error").count(), 0);
  await page.keyboard.press("Tab");
  await shows(page.locator(".run .field-error"), /Enter a time/);

  await page.getByLabel("Real run time").fill("5 h");
  await shows(page.locator("#ending"), /Killed after 4 h[^]*DUE TO TIME LIMIT/);
  await page.getByLabel("Peak memory").fill("5 GB");
  await shows(page.locator("#ending"), /out of memory[^]*oom_kill/);
  await settled(page);
  await assertAccessible(page);
  await button(page, /Ask for 6 GB per node and 6 h/).click();
  await shows(page.locator("#ending"), /Completes after 5 h/);
});

test("the queue fits a phone", async (t) => {
  const page = await onBusyQueue(t, "g2", job("--partition=gpu", "--gres=gpu:4"), { colorScheme: "dark" });
  await page.setViewportSize({ ...PHONE, width: 320 });
  await button(page, "Preview").click();
  await scrubber(page).waitFor();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  await assertAccessible(page);
});
