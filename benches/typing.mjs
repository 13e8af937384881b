// What a keystroke costs on each shipped profile, and how soon the forecast follows it.
// @ts-check
import { ready } from "../tests/browser/support/browser.js";
import { median, ms, percentile, row, table } from "./figures.mjs";
import { editAt, lastInput, press } from "./probe.mjs";

/** Makes the number before the caret ten times larger and back, again and again. */
const KEYS = [..."0123456789"].flatMap((digit) => [digit, "Backspace"]);

/**
 * @param {import("playwright-core").Page} page
 * @param {keyof import("./probe.mjs").Input} stage
 */
async function typeKeys(page, stage) {
  const inputs = [];
  for (const key of KEYS) inputs.push(await press(page, key, stage));
  return inputs;
}

/** @param {import("./run.mjs").Bench} bench */
export async function typing({ url, clusters, newContext }) {
  const method =
    `An MPI job on a busy queue. ${KEYS.length} keys change its tasks in the guide, and ${KEYS.length} in the script, ` +
    `one after the other. ${KEYS.length} more rename a job of 64 tasks, and each waits for the forecast. Painted includes the wait for the next frame.`;
  const columns = ["Guide, p95", "Script, p95", "Painted, p95", "Forecast, median", "Forecast, p95", "Longest block"];
  table("Typing and forecasting", method, ["Cluster", ...columns, "The forecast job"]);
  for (const cluster of clusters) {
    const context = await newContext();
    const page = await context.newPage();
    await page.goto(`${url}?cluster=${cluster}`);
    await ready(page);
    await page.getByRole("tab", { name: "Queue" }).click();
    await page.getByRole("button", { name: "Busy" }).click();
    await lastInput(page, "forecast");
    await page.getByRole("tab", { name: "Placement" }).click();
    await page.locator("[name=kind][value=mpi]").check();

    await page.locator("#field-tasks").fill("8");
    const guide = await typeKeys(page, "painted");
    await editAt(page, await page.locator("#script").inputValue(), /--ntasks(-per-node)?=\d+/);
    const editor = await typeKeys(page, "painted");
    await page.locator("#field-tasks").fill("64");
    await editAt(page, await page.locator("#script").inputValue(), /--job-name=\w+/);
    const waited = await typeKeys(page, "forecast");
    if ([...guide, ...editor].some(({ analysis }) => analysis === 0)) throw new Error("A key did not reach the analysis");

    const forecasts = waited.map((it) => it.forecast);
    const keys = [guide.map((it) => it.laidOut), editor.map((it) => it.laidOut), [...guide, ...editor].map((it) => it.painted)];
    const blocked = Math.max(...waited.map((it) => it.blocked));
    const figures = [...keys.map((times) => percentile(times, 95)), median(forecasts), percentile(forecasts, 95), blocked];
    row(cluster, ...figures.map(ms), await page.locator("#verdict").innerText());
    await context.close();
  }
}
