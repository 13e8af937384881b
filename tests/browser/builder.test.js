// The guide in the page: from answers to a script that the command line accepts.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { button, download, field, focusedId, paste, pointAtLine, script, scriptIs, scriptMatches, settled, shows } from "./support/builder.js";
import { clipboard, eventually, jobsmith, open, scratch } from "./support/harness.js";

const choose = (page, kind) => page.locator(`[name=kind][value=${kind}]`).check();

async function answer(page, answers) {
  for (const [id, text] of Object.entries(answers)) await field(page, id).fill(text);
}

/** Downloads the script and checks it on the command line. */
async function checked(t, page, cluster) {
  const { name, text } = await download(page);
  const file = join(scratch(t), name);
  writeFileSync(file, text);
  const plain = jobsmith("check", file, "--cluster", cluster);
  assert.equal(plain.status, 0, `${text}\n${plain.stdout}${plain.stderr}`);
  assert.doesNotMatch(text, /\r/);
  return text;
}

const KINDS = {
  mpi: [{ tasks: "8" }, /8 tasks/, /^(srun|mpirun) /m],
  openmp: [{ cpus: "4" }, /4 CPUs/, /OMP_NUM_THREADS=/],
  hybrid: [{ tasks: "2", cpus: "4" }, /2 tasks × 4 CPUs/, /OMP_NUM_THREADS=[^]*^(srun|mpirun) /m],
  gpu: [{ gpus: "1" }, /1 .*GPU\b/, /^#SBATCH --(gres=gpu|gpus)/m],
};

for (const cluster of ["workshop", "torch", "g2", "pat", "grace", "lichtenberg"]) {
  test(`${cluster}: the example and each kind of script pass the command line's check`, async (t) => {
    const page = await open(t, `?cluster=${cluster}`);
    await checked(t, page, cluster);
    for (const [kind, [answers, summary, lines]] of Object.entries(KINDS)) {
      await choose(page, kind);
      await answer(page, { ...answers, command: `./${kind}-solver input.dat` });
      await shows(page.locator(".summary"), summary);
      await shows(page.locator("#verdict"), /^(Starts|Waits)/);
      const text = await checked(t, page, cluster);
      assert.equal(text, await script(page));
      assert.match(text, lines);
      assert.ok(text.includes(`./${kind}-solver input.dat`), text);
    }
  });
}

for (const [job, cluster, most, kind, answers, summary] of [
  ["192 MPI ranks", "lichtenberg", 3, "mpi", { tasks: "192", command: "./solver" }, /192 tasks/],
  ["4 ranks of 24 threads", "lichtenberg", 4, "hybrid", { tasks: "4", cpus: "24", command: "./solver" }, /4 tasks × 24 CPUs/],
  ["PyTorch on 2 × 4 GPUs", "torch", 4, "pytorch", { nodes: "2", gpus: "4", command: "solver.py" }, /8 .*GPUs/],
]) {
  test(`${job} on ${cluster} takes at most ${most} inputs`, async (t) => {
    const page = await open(t, `?cluster=${cluster}`);
    assert.ok(1 + Object.keys(answers).length <= most);
    await choose(page, kind);
    await answer(page, answers);
    await shows(page.locator(".summary"), summary);
    assert.match(await checked(t, page, cluster), /solver/);
  });
}

test("an awkward name reaches the script as that text, or is refused beside its field", async (t) => {
  const page = await open(t, "?cluster=workshop");
  const name = field(page, "name");
  let accepted = 0;
  for (const text of ["my run", "it's", 'say "hi"', "run #2", "$HOME", "$(id)", "a\\b", "расчёт 数据", "<b>x</b>", "-n 9", "a/b"]) {
    const before = await script(page);
    await name.fill(text);
    await name.press("Enter");
    // Once it is accepted, the field shows what is read back from the script.
    assert.equal(await name.inputValue(), text);
    if (await name.getAttribute("aria-invalid")) {
      assert.equal(await script(page), before);
      await shows(page.locator("#field-name-about .field-error"), /\w+ \w+/);
    } else {
      accepted++;
      await checked(t, page, "workshop");
    }
  }
  assert.ok(accepted >= 6, `only ${accepted} names were accepted`);
});

test("a half-typed value stays as typed, and its error waits until the entry is finished", async (t) => {
  const page = await open(t, "?cluster=workshop");
  const [memory, before] = [field(page, "memory"), await script(page)];
  await memory.clear();
  await memory.pressSequentially("1.5 X");
  assert.equal(await memory.inputValue(), "1.5 X");
  assert.equal(await page.locator(".field-error").count(), 0);

  await memory.press("Tab");
  await shows(page.locator("#field-memory-about .field-error"), /GB/);
  assert.equal(await script(page), before, "no half-typed value is left in the script");
  assert.equal(await button(page, "Undo").getAttribute("aria-disabled"), "true");

  await field(page, "time").fill("90 min");
  await scriptMatches(page, /--time=01:30:00/);
  assert.equal(await memory.inputValue(), "1.5 X");
  await download(page);
  await shows(page.locator(".toast"), /not understood/);

  await memory.fill("1.5 GB");
  await scriptMatches(page, /--mem[\w-]*=1536M/);
  await shows(page.locator("#field-memory-about"), /1,536 MB/);
  assert.equal(await page.locator(".field-error").count(), 0);
});

test("live updates leave the focus and the caret alone", async (t) => {
  const page = await open(t, "?cluster=workshop");
  await field(page, "command").fill("./solve data");
  for (let steps = 0; steps < 4; steps++) await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("--fast  ");
  assert.equal(await field(page, "command").inputValue(), "./solve --fast  data");

  await choose(page, "gpu");
  await field(page, "gpus").selectText();
  await page.keyboard.press("Backspace");
  await page.keyboard.type("0");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("2");
  assert.equal(await focusedId(page), "field-gpus");
  await shows(page.locator(".summary"), /2 .*GPUs/);
});

test("undo and redo go over answers and a change of cluster, one step each", async (t) => {
  const page = await open(t, "?cluster=workshop");
  const scripts = [await script(page)];
  await choose(page, "openmp");
  scripts.push(await script(page));
  await field(page, "name").selectText();
  await page.keyboard.type("my-work");
  scripts.push(await script(page));

  await page.getByLabel("Cluster", { exact: true }).selectOption("lichtenberg");
  await shows(page.locator(".toast"), /Moved your script to Lichtenberg/);
  assert.match(await checked(t, page, "lichtenberg"), /--job-name=my-work[^]*OMP_NUM_THREADS/);
  const moved = await script(page);

  for (const earlier of scripts.toReversed()) {
    await button(page, "Undo").click();
    await scriptIs(page, earlier);
    assert.equal(await page.locator("#cluster").inputValue(), "workshop");
  }
  for (let steps = 0; steps < 3; steps++) await button(page, "Redo").click();
  await scriptIs(page, moved);
  assert.equal(await page.locator("#cluster").inputValue(), "lichtenberg");
});

test("an untouched example gives way to the next cluster's own", async (t) => {
  const page = await open(t, "?cluster=workshop");
  await page.locator("#cluster").selectOption("torch");
  await scriptIs(page, await script(await open(t, "?cluster=torch")));
  await shows(page.locator(".sheet"), /example/i);
});

test("an unknown cluster is named, and the default opens", async (t) => {
  const page = await open(t, "?cluster=nowhere");
  await shows(page.locator(".toast"), /no cluster nowhere\. Showing Workshop instead/);
});

test("a pasted script fills the questions, and an answer changes only its own line", async (t) => {
  const page = await open(t, "?cluster=workshop");
  const mine = "#!/bin/bash\n#SBATCH -J old\t# mine\n#SBATCH -n 6\n#SBATCH -t 0:20:00\n\nfor i in 1 2; do srun ./a $i; done\n";
  await paste(page, mine);
  await eventually(async () => assert.equal(await field(page, "tasks").inputValue(), "6"));
  await field(page, "name").fill("new");
  await scriptIs(page, mine.replace("old", "new"));
});

test("a question, its line and its part of the picture light each other up", async (t) => {
  const page = await open(t, "?cluster=workshop");
  const lit = [page.locator('.lit[data-question="memory"]'), page.locator(".line.lit", { hasText: "--mem" }), page.locator(".memory.lit").first()];
  for (const point of [() => field(page, "memory").hover(), () => pointAtLine(page, "--mem"), () => page.locator(".memory").first().hover(), () => field(page, "memory").focus()]) {
    await page.locator(".brand").hover();
    assert.equal(await page.locator(".lit").count(), 0);
    await point();
    await Promise.all(lit.map((part) => part.waitFor({ state: "attached" })));
  }
});

test("a job that cannot fit says what the nodes lack, and one click makes it fit", async (t) => {
  const page = await open(t, "?cluster=workshop");
  await paste(page, "#!/bin/bash\n#SBATCH --mem=9000G\n#SBATCH --time=10:00\n\n./solve\n");
  await shows(page.locator("#verdict"), /refuse/i);
  await shows(page.locator(".slurm"), /Memory specification|node configuration/);
  await shows(page.locator("#preview"), /64 GB/);
  await page.locator(".verdict").getByRole("button", { name: "Question" }).click();
  await eventually(async () => assert.equal(await focusedId(page), "field-memory"));
  await page.locator(".verdict .offer").first().click();
  await shows(page.locator("#verdict"), /^(Starts|Waits)/);
});

test("the closing summary leads back to a step, and the script and its commands can be copied", async (t) => {
  const page = await open(t, "?cluster=g2");
  await button(page, "Copy").click();
  await eventually(async () => assert.equal(await clipboard(page), await script(page)));
  const { name } = await download(page);
  await button(page, /^Copy: sbatch/).click();
  await eventually(async () => assert.equal(await clipboard(page), `sbatch ${name}`));
  await button(page, "Change: Memory and time").click();
  await eventually(async () => assert.equal(await focusedId(page), "field-memory"));
});

test("the script stays under the caret while the verdict above it changes", async (t) => {
  const page = await open(t, "?cluster=workshop");
  await paste(page, `#!/bin/bash\n#SBATCH --time=10:00\n#SBATCH --mem=9G\n\n${"./solve\n".repeat(30)}`);
  await page.locator("#script").focus();
  for (const key of ["ControlOrMeta+Home", "ArrowDown", "ArrowDown", "End", "ArrowLeft"]) await page.keyboard.press(key);
  const top = async () => Math.round((await page.locator("#line-2").boundingBox()).y);
  await settled(page);
  await page.locator("#previews").evaluate((above) => above.scrollIntoView());
  const before = await top();
  await page.keyboard.type("000");
  await shows(page.locator("#verdict"), /refuse/i);
  await settled(page);
  await eventually(async () => assert.ok(Math.abs((await top()) - before) <= 2, `moved from ${before} to ${await top()}`));
});
