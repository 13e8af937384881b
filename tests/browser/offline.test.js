import assert from "node:assert/strict";
import { copyFileSync, readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { DIST, downloaded, eventually, host, ready, savedOffline, scratch, visitor } from "./support/harness.js";
import { script, scriptIs } from "./support/builder.js";
import { click, clusterPicker, edit, job, profileNamed, write } from "./support/sharing.js";

const CONNECTION = /ERR_(EMPTY_RESPONSE|FAILED|CONNECTION)|fetching the script/;
const shownCluster = (page) => clusterPicker(page).locator("option:checked").innerText();
const dataFiles = (folder) => readdirSync(join(DIST, folder)).map((name) => `${folder}/${name}`);
const rename = (name) => (profile) => profile.replace(/^name = .*/m, () => `name = "${name}"`);

async function firstVisit(t, options) {
  const [site, user] = [await host(t, { path: "/hpc/" }), await visitor(t, { expected: CONNECTION, ...options })];
  const page = await user.visit(site.url);
  await savedOffline(page);
  return { site, user, page };
}

async function choose(page, id, name) {
  await clusterPicker(page).selectOption(id);
  await eventually(async () => assert.match(await shownCluster(page), name));
}

test("after one visit the site works with the network off, with every profile and lesson", async (t) => {
  const { site, user, page } = await firstVisit(t);
  await write(page, "before");
  await page.close();
  site.down = true;
  await (await user.context.newCDPSession(await user.context.newPage())).send("Network.clearBrowserCache");

  const offline = await user.visit(site.url);
  assert.equal(await script(offline), job("before"));
  for (const path of [...dataFiles("profiles"), ...dataFiles("lessons")]) {
    const text = await offline.evaluate((file) => globalThis.jobsmithHost.file(file), path);
    assert.equal(text, readFileSync(join(DIST, path), "utf8"), path);
  }
  assert.match(await shownCluster(await user.visit(`${site.url}?cluster=lichtenberg`)), /Lichtenberg/);
});

test("a return visit downloads nothing again, and the site can be installed", async (t) => {
  // The headless shell installs no apps, so it finds no fault with one.
  const { site, user } = await firstVisit(t, { bare: false });
  site.sent.length = 0;
  const page = await user.visit(site.url);
  await savedOffline(page);
  assert.deepEqual(site.sent.filter(({ bytes }) => bytes > 0), []);
  const { installabilityErrors } = await (await user.context.newCDPSession(page)).send("Page.getInstallabilityErrors");
  assert.deepEqual(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"), []);
});

test("an admin's edited and added profiles reach a returning user, all at once", async (t) => {
  const { site, user, page } = await firstVisit(t);
  await write(page, "kept");
  edit(site, "profiles/workshop.toml", rename("Edited workshop"));
  edit(site, "profiles/g2.toml", rename("Edited G2"));
  writeFileSync(join(site.folder, "profiles/aurora.toml"), profileNamed("Aurora"));
  edit(site, "profiles/index.toml", (index) => index.replace("clusters = [", "clusters = [ # ours [new]\n  'aurora',"));

  const returning = await user.visit(site.url);
  await returning.getByText("This site has been updated").waitFor();
  assert.doesNotMatch(await returning.evaluate(() => globalThis.jobsmithHost.file("profiles/g2.toml")), /Edited/);
  assert.doesNotMatch(await shownCluster(returning), /Edited/);

  site.down = true;
  await Promise.all([returning.waitForEvent("load"), click(returning, "Reload")]);
  await scriptIs(returning, job("kept"));
  assert.match(await shownCluster(returning), /Edited workshop/);
  await choose(returning, "aurora", /Aurora/);
});

test("a new release is taken only once all of it is on the host", async (t) => {
  const { site, user, page } = await firstVisit(t);
  await write(page, "kept");
  const wasm = readdirSync(site.folder).find((name) => name.endsWith(".wasm"));
  edit(site, "index.html", (html) => html.replace(wasm, "next.wasm").replace("<html ", "<html data-release=next "));
  const release = (tab) => tab.locator("html").getAttribute("data-release");
  await page.reload();
  await savedOffline(page);
  await page.reload();
  await savedOffline(page);
  assert.equal(await release(page), null);

  renameSync(join(site.folder, wasm), join(site.folder, "next.wasm"));
  await page.reload();
  await page.getByText("This site has been updated").waitFor();
  await page.close();
  const next = await user.visit(site.url);
  assert.equal(await release(next), "next");
  assert.equal(await script(next), job("kept"));
  await savedOffline(next);
  assert.equal((await next.evaluate(() => caches.keys())).length, 2, "one edition and the notes");
});

test("the offline file works from a USB stick", async (t) => {
  const file = join(scratch(t), "jobsmith-offline.html");
  copyFileSync(join(DIST, "jobsmith-offline.html"), file);
  const page = await (await visitor(t, { offline: true })).visit(pathToFileURL(file).href);
  await page.waitForFunction(() => document.querySelector("header img").naturalWidth > 0);
  await choose(page, "grace", /Grace/);
  await write(page, "on-a-stick");
  await page.reload();
  await ready(page);
  assert.match((await downloaded(page, () => click(page, "Download"))).text, /on-a-stick/);
});

async function handOut(t, page) {
  await click(page, "Share");
  const copy = await downloaded(page, () => click(page, "Save an offline copy"));
  const file = join(scratch(t), copy.name);
  writeFileSync(file, copy.text);
  return (await visitor(t, { offline: true })).visit(pathToFileURL(file).href);
}

test("a copy saved from a site has its admin's changes, and can be copied in turn", async (t) => {
  const site = await host(t);
  edit(site, "profiles/g2.toml", rename("G2 </script></div> $& é"));
  const trainer = await (await visitor(t)).visit(`${site.url}?cluster=g2`);
  await write(trainer, "exercise");
  const student = await handOut(t, await handOut(t, trainer));
  assert.equal(await script(student), job("exercise"));
  assert.equal(await shownCluster(student), "G2 </script></div> $& é");
});

test("files that an admin saved on Windows work, offline too", async (t) => {
  const [site, user] = [await host(t), await visitor(t, { expected: CONNECTION })];
  const onWindows = (encoding) => (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, encoding);
  edit(site, "profiles/index.toml", onWindows("utf16le"));
  edit(site, "profiles/g2.toml", (profile) => onWindows("utf16le")(rename("Gé")(profile)));
  edit(site, "profiles/workshop.toml", onWindows("utf8"));
  await savedOffline(await user.visit(site.url));
  site.down = true;
  assert.equal(await shownCluster(await user.visit(`${site.url}?cluster=g2`)), "Gé");
});

test("a trainer hands out one file with their own profile and lessons", async (t) => {
  const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  const lesson = readFileSync(join(DIST, "lessons/arrays.toml"), "utf8").replace(/^title = .*/m, 'title = "Our samples"');
  const trainer = await (await visitor(t, { offline: true })).visit(pathToFileURL(join(DIST, "jobsmith-offline.html")).href);
  await click(trainer, "Lessons");
  await trainer.getByLabel("Open a lesson").setInputFiles(file("ours.toml", lesson));
  await trainer.getByRole("heading", { name: "Our samples" }).waitFor();
  await click(trainer, "Add your cluster");
  await trainer.getByLabel("Open a file").setInputFiles(file("aurora.toml", profileNamed("Aurora")));
  await click(trainer, "Keep and use this cluster");
  await write(trainer, "start-here");

  const student = await handOut(t, trainer);
  assert.equal(await script(student), job("start-here"));
  assert.match(await shownCluster(student), /Aurora/);
  await click(student, "Lessons");
  await click(student, "Start: Our samples");
  await eventually(async () => assert.match(await script(student), /--job-name=count/));
  await clusterPicker(student).selectOption({ label: "Aurora (yours)" });
});
