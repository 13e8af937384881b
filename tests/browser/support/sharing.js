// What a user does to share, keep and host.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { button } from "./builder.js";
import { DIST } from "./harness.js";

export const job = (name) => `#!/bin/bash\n#SBATCH --job-name=${name}\n#SBATCH --time=10\nhostname\n`;
export const type = (page, text) => page.locator("#script").fill(text);
export const click = (page, name) => button(page, name).click();
export const clusterPicker = (page) => page.getByRole("banner").getByRole("combobox");

/** Types a script, and waits until the page has stored it. */
export async function write(page, name) {
  await type(page, job(name));
  await page.waitForFunction((text) => Object.values(localStorage).some((item) => item.includes(text)), `=${name}\\n`);
}

/** The link in the Share dialog. */
export async function shareLink(page) {
  await click(page, "Share");
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  await page.keyboard.press("Escape");
  return link;
}

/** The fragment of a link that some other program wrote. `cluster` is TOML. */
export function fragment(text, cluster = '{ site = "workshop" }') {
  const draft = `format = 1\nscript = ${JSON.stringify(text)}\ncluster = ${cluster}\n`;
  return `#v1=${deflateSync(draft).toString("base64url")}`;
}

/** The teaching cluster's profile under another name. */
export const profileNamed = (name) =>
  readFileSync(join(DIST, "profiles/workshop.toml"), "utf8").replace(/^name = .*/m, `name = "${name}"`);

/** Rewrites one of a hosted site's files, as its admin would. */
export function edit(site, path, change) {
  const file = join(site.folder, path);
  writeFileSync(file, change(readFileSync(file, "utf8")));
}
