// Whole clusters with their queues in the page: import, verdict, forecast and memory, and the race with sbatch.
// @ts-check
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, ready } from "../tests/browser/support/browser.js";
import { median, megabytes, ms, row, table } from "./figures.mjs";
import { editAt, lastInput, press } from "./probe.mjs";

export const PROBES = ["-t 120 -c 8", "-t 120 -n 192", "-t 120 -N 32 --ntasks-per-node=96", "-t 120 -p gpu -N 2 --gres=gpu:4"];

/** @param {string} options */
export const scriptFor = (options) => `#!/bin/bash\n#SBATCH -J probe\n#SBATCH ${options}\nsrun ./solver\n`;

/**
 * Opens a capture under "Add your cluster", and goes on to build on it.
 * @param {import("./run.mjs").Bench} bench
 * @param {string} file
 */
async function importCapture({ url, newContext }, file) {
  const context = await newContext();
  const page = await context.newPage();
  page.setDefaultTimeout(600_000);
  await page.goto(url);
  await ready(page);
  await page.getByRole("button", { name: "Add your cluster" }).click();
  await page.getByLabel("Open a file").setInputFiles(file);
  const use = page.getByRole("button", { name: "Keep and use this cluster" }).first();
  await page.waitForFunction(() => document.getElementById("your-cluster"));
  const read = await page.evaluate(() => performance.now() - Reflect.get(window, "probe").chosen);
  await use.click();
  return { page, imported: read + (await lastInput(page, "painted")).painted };
}

/**
 * Renames the job key by key, so that each key asks the same question anew.
 * @param {import("playwright-core").Page} page
 * @param {string} options
 */
async function ask(page, options) {
  await editAt(page, scriptFor(options), /probe/);
  const keys = [];
  for (const key of "abcdefghi") keys.push(await press(page, key, "painted"));
  const verdict = await page.locator("#verdict").innerText();
  if (!/^(Starts|Waits)/.test(verdict)) throw new Error(`Timing \`${options}\` would mean nothing: ${verdict}`);
  return { analysis: median(keys.map((it) => it.analysis)), laidOut: median(keys.map((it) => it.laidOut)) };
}

/**
 * The wasm's memory, which never shrinks, and the peak resident size of the largest renderer process (Linux only).
 * @param {import("playwright-core").Page} page
 * @param {import("playwright-core").Browser} browser
 */
async function memory(page, browser) {
  const wasm = Number(await page.evaluate("wasm_bindgen().then(({ memory }) => memory.buffer.byteLength)"));
  if (process.platform !== "linux") return [megabytes(wasm), "not measured"];
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const statuses = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => readFileSync(`/proc/${id}/status`, "utf8"));
  return [wasm, Math.max(...statuses.map((status) => 1024 * Number(/VmHWM:\s*(\d+)/.exec(status)?.[1])))].map(megabytes);
}

/** @param {import("./run.mjs").Bench} bench */
export async function large(bench) {
  const method =
    "Import: from choosing the file to its summary, and from using it to the painted verdict. " +
    `The rest is the slowest of ${PROBES.length} requests. Verdict: the core's analysis, median of 9 keys.`;
  const columns = ["Import", "Verdict", "Keystroke", "Start time", "With offers", "Longest block", "Wasm memory", "Tab's peak"];
  table("Large clusters in the page", method, ["Capture", ...columns]);
  for (const { name, file } of bench.captures()) {
    const { page, imported } = await importCapture(bench, file);
    const worst = [0, 0, 0, 0, 0];
    for (const options of PROBES) {
      const { analysis, laidOut } = await ask(page, options);
      const { start, forecast, blocked } = await lastInput(page, "forecast");
      const times = [analysis, laidOut, start || forecast, forecast, blocked];
      for (const [at, time] of times.entries()) worst[at] = Math.max(worst[at], time);
    }
    row(name, ...[imported, ...worst].map(ms), ...(await memory(page, bench.browser)));
    await page.context().close();
  }
}

/** @param {import("./run.mjs").Bench} bench */
export async function slurm(bench) {
  const folder = join(ROOT, "target/bench-slurm");
  const method = "Slurm with 2,000 nodes and 10,000 jobs, and its capture in the page. Medians of 9, to the nearest 0.1 ms in the page.";
  table("Beside sbatch --test-only", method, ["Request", "sbatch", "Analysis in wasm", "Ratio"]);
  const { page } = await importCapture(bench, join(folder, "large.txt"));
  for (const { options, ms: theirs } of JSON.parse(readFileSync(join(folder, "sbatch.json"), "utf8"))) {
    const { analysis } = await ask(page, options);
    row(`\`${options}\``, ms(theirs), ms(analysis), `${(theirs / analysis).toFixed(1)}×`);
  }
  await page.context().close();
}
