// Runs the benchmarks that scripts/bench describes.
// @ts-check
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { DESKTOP, DIST, launch } from "../tests/browser/support/browser.js";
import { serve } from "../tests/browser/support/server.js";
import { capture } from "./capture.mjs";
import { cli } from "./cli.mjs";
import { megabytes } from "./figures.mjs";
import { large, slurm } from "./large.mjs";
import { load } from "./load.mjs";
import { installProbe } from "./probe.mjs";
import { typing } from "./typing.mjs";

/**
 * @typedef {object} Bench
 * @property {string} url
 * @property {string[]} clusters The shipped profiles' ids.
 * @property {import("playwright-core").Browser} browser
 * @property {() => Promise<import("playwright-core").BrowserContext>} newContext A new visitor, whose pages are probed.
 * @property {() => { name: string, file: string }[]} captures
 */

function bytes() {
  console.log("\n## First load\n\n```");
  spawnSync(process.execPath, [join(import.meta.dirname, "first-load.mjs")], { stdio: "inherit" });
  console.log("```");
}

/** @type {Record<string, (bench: Bench) => unknown>} */
const PARTS = { bytes, load, typing, large, cli, slurm };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    capture: { type: "string", multiple: true, default: [] },
    nodes: { type: "string", multiple: true, default: [] },
    seed: { type: "string", default: "1" },
    "no-build": { type: "boolean" },
  },
});
const parts = positionals.length > 0 ? positionals : Object.keys(PARTS).filter((name) => name !== "slurm");
const unknown = parts.find((name) => !(name in PARTS));
if (unknown) throw new Error(`There is no part named ${unknown}. The parts are ${Object.keys(PARTS).join(", ")}.`);

const scratch = mkdtempSync(join(tmpdir(), "jobsmith-bench-"));

/**
 * @param {string} name
 * @param {string | Buffer} text
 */
function written(name, text) {
  const file = join(scratch, name);
  writeFileSync(file, text);
  return { name: `${name}, ${megabytes(statSync(file).size)}`, file };
}

function captures() {
  const sizes = values.capture.length + values.nodes.length > 0 ? values.nodes : ["200", "2000", "20000"];
  const unpacked = (/** @type {string} */ file) =>
    file.endsWith(".xz") ? execFileSync("xz", ["-dc", file], { maxBuffer: 1 << 28 }) : readFileSync(file);
  return [
    ...values.capture.map((file) => written(basename(file, ".xz"), unpacked(file))),
    ...sizes.map((nodes) => written(`${nodes} nodes`, capture(Number(nodes), Number(values.seed)))),
  ];
}

const [site, browser] = await Promise.all([serve(DIST, { gzip: true }), launch()]);

async function newContext() {
  const context = await browser.newContext({ viewport: DESKTOP });
  await context.addInitScript(installProbe);
  return context;
}

try {
  const index = readFileSync(join(DIST, "profiles/index.toml"), "utf8");
  const clusters = JSON.parse(/^clusters = (.*)/m.exec(index)?.[1] ?? "");
  console.log(`${cpus().length} cores of ${cpus()[0].model}; Chromium ${browser.version()}.`);
  for (const name of parts) await PARTS[name]({ url: site.url, clusters, browser, newContext, captures });
} finally {
  await browser.close();
  site.close();
  rmSync(scratch, { recursive: true });
}
