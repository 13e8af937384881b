// The main flow in Firefox. Playwright needs a Firefox of its own, so Puppeteer drives the usual one.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { onPath } from "./support/browser.js";
import { DESKTOP, DIST, eventually, host, jobsmith, savedOffline, scratch } from "./support/harness.js";
import { atEnd } from "./support/teardown.js";

async function firefox(t) {
  const downloads = scratch(t);
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: onPath("firefox", "firefox-esr"),
    defaultViewport: DESKTOP,
    extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": downloads },
  });
  atEnd(t, "browsers", () => browser.close());
  const errors = [];
  async function visit(url) {
    const page = await browser.newPage();
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await page.goto(url);
    await page.waitForSelector("html[data-ready]");
    return page;
  }
  return { visit, errors, downloads };
}

const press = (page, words) => page.locator(`::-p-xpath(//button[.//text()="${words}"])`).click();
const value = (page, selector) => page.$eval(selector, (field) => field.value);

test("Firefox builds, downloads, shares and works offline", async (t) => {
  const [site, { visit, errors, downloads }] = [await host(t, { folder: DIST }), await firefox(t)];
  const page = await visit(`${site.url}?cluster=lichtenberg`);
  await page.click("label:has([name=kind][value=mpi])");
  await page.locator("#field-tasks").click({ count: 3 });
  await page.keyboard.type("192");
  await eventually(async () => assert.match(await value(page, "#script"), /--nodes=2\b/));
  await page.waitForSelector("#forecast[aria-busy=false]");
  const script = await value(page, "#script");

  await press(page, "Download");
  const file = join(downloads, await eventually(() => readdirSync(downloads).find((name) => name.endsWith(".sh")) ?? assert.fail()));
  await eventually(() => assert.match(readFileSync(file, "utf8"), /srun /));
  assert.equal(jobsmith("check", file, "--cluster", "lichtenberg").status, 0);

  await press(page, "Share");
  await page.waitForSelector("#share-link");
  const link = await value(page, "#share-link");
  await savedOffline(page);
  site.down = true;
  assert.equal(await value(await visit(link), "#script"), script);
  assert.deepEqual(errors, []);
});

test("Firefox opens the offline file", async (t) => {
  const { visit, errors } = await firefox(t);
  const page = await visit(`${pathToFileURL(join(DIST, "jobsmith-offline.html"))}?cluster=g2`);
  assert.match(await value(page, "#script"), /^#!\/bin\/bash\n.*#SBATCH/s);
  assert.deepEqual(errors, []);
});
