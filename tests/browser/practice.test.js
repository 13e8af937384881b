import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { eventually, jobsmith, open, scratch } from "./support/harness.js";

test("the page and the command line build the same practice queues", async (t) => {
  const page = await open(t, "?cluster=g2");
  const text = "#!/bin/bash\n#SBATCH --partition=gpu --gres=gpu:8 --time=08:00:00\nsrun ./program\n";
  const file = join(scratch(t), "job.sh");
  writeFileSync(file, text);
  const { stdout } = jobsmith("check", file, "--cluster", "g2", "--queue", "typical", "--seed", "1");
  await page.locator("#script").fill(text);
  for (const fact of [/^Starts in .*/, /at most \d+ GPUs? free/, /\bjob \d+/, /from \d[^.]* to \d[^.]*/]) {
    const [words] = stdout.replaceAll(/\n +(?=[a-z\d])/g, " ").match(fact);
    await eventually(async () => assert.ok((await page.locator("main").innerText()).includes(words), words));
  }
});
