import assert from "node:assert/strict";
import test from "node:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import jsQR from "jsqr";
import { DIST, ROOT, assertAccessible, clipboard, downloaded, host, open, ready, visitor } from "./support/harness.js";
import { script, scriptIs } from "./support/builder.js";
import { click, fragment, job, profileNamed, shareLink, type, write } from "./support/sharing.js";

const verdict = (page) => page.locator("#verdict").innerText();
const goOn = (page) => click(page, "I have read it, go on");

test("everyone who opens a link sees what its sender saw", async (t) => {
  const site = await host(t, { folder: DIST });
  const sample = readFileSync(join(ROOT, "tests/store/samples/link-1.txt"), "utf8").trim();
  const sender = await (await visitor(t)).visit(site.url + sample);
  assert.match(await script(sender), /--job-name=from-a-link/);
  const text = "#!/bin/bash\n#SBATCH -J 'naïve <b>名前</b>'\n#SBATCH -N 2 -n 8 -t 20\nsrun ./solver\n";
  await type(sender, text);
  await click(sender, "Share");
  await click(sender, "Copy link");
  await sender.getByText("Copied.").waitFor();
  const link = await clipboard(sender);

  const receiver = await (await visitor(t)).visit(link);
  assert.equal(await script(receiver), text);
  for (const page of [sender, receiver]) await page.waitForSelector("#forecast[aria-busy=false]");
  assert.equal(await verdict(receiver), await verdict(sender));
  assert.equal(await shareLink(receiver), link);
});

for (const colorScheme of ["light", "dark"]) {
  test(`a camera reads the link from the QR code, ${colorScheme}`, async (t) => {
    const page = await open(t, "", { colorScheme });
    await click(page, "Share");
    const photo = await page.getByRole("img", { name: "QR code of the link" }).screenshot();
    const { pixels, width, height } = await page.evaluate(async (bytes) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
      canvas.drawImage(image, 0, 0);
      return { pixels: canvas.getImageData(0, 0, image.width, image.height).data, width: image.width, height: image.height };
    }, [...photo]);
    assert.equal(jsQR(pixels, width, height)?.data, await page.getByLabel("Link", { exact: true }).inputValue());
    await assertAccessible(page);
  });
}

test("a link never overwrites a draft, and there is a way back", async (t) => {
  const site = await host(t, { folder: DIST });
  const page = await (await visitor(t)).visit(site.url);
  await type(page, job("mine"));
  await page.goto(site.url + fragment(job("theirs")));
  await scriptIs(page, job("theirs"));
  await write(page, "theirs-edited");
  await click(page, "Back to my draft");
  await scriptIs(page, job("mine"));
  await page.reload();
  await scriptIs(page, job("mine"));
  await click(page, "Share");
  await click(page, "theirs-edited on workshop");
  await scriptIs(page, job("theirs-edited"));
});

test("a profile in a link is marked as not the site's, and stays text", async (t) => {
  const name = "<img src=x onerror=alert(1)>";
  const page = await open(t, fragment(job("a"), `{ own = ${JSON.stringify(profileNamed(name))} }`));
  await page.getByText("not this site's").waitFor();
  assert.equal(await page.locator("img[src=x]").count(), 0);
  await write(page, "b");
  await page.reload();
  await page.getByText("not this site's").waitFor();
  await assertAccessible(page);
});

test("what a link hides is shown before it is exported", async (t) => {
  const text = `${job("a")}echo \u202eok${" ".repeat(400)}; echo far right\n${"\n".repeat(500)}echo far below\n`;
  const page = await open(t, fragment(text));
  await page.getByText("invisible characters or text far out of view").waitFor();
  await page.evaluate(() => navigator.clipboard.writeText("untouched"));
  await click(page, "Copy");
  const listing = page.getByRole("dialog").locator("pre");
  assert.match(await listing.innerText(), /echo U\+202Eok400 blanks; echo far right\n500 empty lines\necho far below/);
  await assertAccessible(page);
  await click(page, "Cancel");
  await page.locator("#script").press("ControlOrMeta+A");
  await page.keyboard.press("ControlOrMeta+C");
  await click(page, "Cancel");
  assert.equal(await clipboard(page), "untouched");

  await click(page, "Download");
  assert.match((await downloaded(page, () => goOn(page))).text, /echo far below/);
  await type(page, job("now-mine"));
  assert.match((await downloaded(page, () => click(page, "Download"))).text, /now-mine/);
});

test("a linked profile's preamble is shown before every export that is new", async (t) => {
  const profile = profileNamed("Theirs").replace(/^\[software\]\n(preamble.*\n)?/m, '[software]\npreamble = ["echo planted"]\n');
  const page = await open(t, fragment("", `{ own = ${JSON.stringify(profile)} }`));
  for (const addition of ["", "echo more\n"]) {
    await type(page, (await script(page)) + addition);
    await click(page, "Download");
    assert.match(await page.getByRole("dialog").locator("pre").innerText(), /echo planted/);
    assert.match((await downloaded(page, () => goOn(page))).text, /echo planted/);
  }
});

test("a link that cannot be opened says why, and leaves the draft alone", async (t) => {
  const site = await host(t, { folder: DIST });
  const page = await (await visitor(t)).visit(site.url);
  await write(page, "mine");
  const cases = [
    [fragment(job("cut")).slice(0, -20), "cut short"],
    [fragment("x".repeat(100 << 20)), "8 MiB at most"],
    [fragment("x".repeat(5 << 20)), "limit of 4 MiB"],
    ["#v2=AAAA", "newer Jobsmith"],
  ];
  for (const [link, cause] of cases) {
    await page.goto("about:blank");
    await page.goto(site.url + link);
    await ready(page);
    await page.getByText(cause).waitFor();
    assert.equal(await script(page), job("mine"));
  }
});
