// The command line, from the start of its process to the end.
// @ts-check
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "../tests/browser/support/browser.js";
import { median, ms, row, table } from "./figures.mjs";
import { PROBES, scriptFor } from "./large.mjs";

const RUNS = 5;

/**
 * @param {string[]} args
 * @param {string} [input]
 */
function run(args, input) {
  const began = performance.now();
  const result = spawnSync(join(ROOT, "target/release/jobsmith"), args, { input, encoding: "utf8", maxBuffer: 1 << 28 });
  if (result.status !== 0) throw new Error(`jobsmith ${args.join(" ")}: ${result.error ?? result.stderr + result.stdout}`);
  return { time: performance.now() - began, output: result.stdout };
}

/**
 * @param {string[]} args
 * @param {string} [input]
 */
const time = (args, input) => ms(median(Array.from({ length: RUNS }, () => run(args, input).time)));

/** @param {import("./run.mjs").Bench} bench */
export function cli({ clusters, captures }) {
  const method = `Median of ${RUNS}. \`check\` includes the forecast and "start sooner".`;
  const longBody = 'echo "step $SLURM_JOB_ID" >>log\n'.repeat(30_000);
  table("The command line", method, ["Cluster", "`new`", "`check`", "`check`, busy", "`check`, 1 MB script"]);
  for (const cluster of clusters) {
    const create = ["new", "mpi", "--cluster", cluster, "--tasks", "16", "--", "./solver"];
    const [script, check] = [run(create).output, ["check", "-", "--cluster", cluster]];
    row(cluster, time(create), time(check, script), time([...check, "--queue", "busy"], script), time(check, script + longBody));
  }
  table("The command line on captures", `As above, for \`${PROBES[1]}\`.`, ["Capture", "`import`", "`snapshot`", "`check`"]);
  for (const { name, file } of captures()) {
    row(name, time(["import", file]), time(["snapshot", file]), time(["check", "-", "--cluster", file], scriptFor(PROBES[1])));
  }
}
