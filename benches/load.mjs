// How soon the page can be read and used, on a slow phone with poor reception.
// @ts-check
import { savedOffline } from "../tests/browser/support/browser.js";
import { median, ms, row, table } from "./figures.mjs";

const RUNS = 5;

/**
 * @param {import("playwright-core").BrowserContext} context
 * @param {string} url
 */
async function visit(context, url) {
  const page = await context.newPage();
  const session = await context.newCDPSession(page);
  await session.send("ServiceWorker.enable");
  await session.send("ServiceWorker.stopAllWorkers");
  await session.send("Network.enable");
  const network = { offline: false, latency: 150, downloadThroughput: 1.6e6 / 8, uploadThroughput: 750e3 / 8 };
  await session.send("Network.emulateNetworkConditions", network);
  await session.send("Emulation.setCPUThrottlingRate", { rate: 4 });
  await page.goto(url, { waitUntil: "commit" });
  const usable = await page.waitForFunction(() => Reflect.get(window, "probe").usable, null, { polling: 250 });
  const readable = await page.evaluate(() => performance.getEntriesByName("first-contentful-paint")[0].startTime);
  const times = { readable, usable: Number(await usable.jsonValue()) };
  await savedOffline(page);
  await page.close();
  return times;
}

/** @param {import("./run.mjs").Bench} bench */
export async function load({ url, clusters, newContext }) {
  const method = `1.6 Mbit/s, 150 ms, 4× CPU throttling, gzip. Usable: the first verdict is painted. Median of ${RUNS}.`;
  table("Loading", method, ["Cluster", "Readable", "Usable", "Usable on a return visit"]);
  for (const cluster of clusters.slice(0, 2)) {
    /** @type {{ readable: number, usable: number }[][]} */
    const [firsts, returns] = [[], []];
    for (let run = 0; run < RUNS; run++) {
      const context = await newContext();
      for (const visits of [firsts, returns]) visits.push(await visit(context, `${url}?cluster=${cluster}`));
      await context.close();
    }
    const figures = [firsts.map((it) => it.readable), firsts.map((it) => it.usable), returns.map((it) => it.usable)];
    row(cluster, ...figures.map(median).map(ms));
  }
}
