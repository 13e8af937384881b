// Readings of the Build view, and the things that people do in it.
import assert from "node:assert/strict";
import { downloaded, eventually } from "./harness.js";

export const script = (page) => page.locator("#script").inputValue();
export const button = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" }).first();
export const download = (page) => downloaded(page, () => button(page, "Download").click());

export const scriptMatches = (page, pattern) => eventually(async () => assert.match(await script(page), pattern));
export const scriptIs = (page, text) => eventually(async () => assert.equal(await script(page), text));
export const shows = (locator, pattern) => eventually(async () => assert.match(await locator.innerText(), pattern));
export const focusedId = (page) => page.evaluate(() => document.activeElement.id);

/** Pastes from the real clipboard into whatever has the focus. */
export async function paste(page, text) {
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.keyboard.press("ControlOrMeta+V");
}

export const openFile = (page, name, contents) =>
  page.getByLabel("Open", { exact: true }).setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(contents) });

/** Moves the pointer onto the script's line that holds `text`. */
export async function pointAtLine(page, text) {
  const line = page.locator(".code", { hasText: text }).first();
  await line.scrollIntoViewIfNeeded();
  const { x, y } = await line.boundingBox();
  await page.mouse.move(x + 20, y + 8);
}

export const field = (page, id) => page.locator(`#field-${id}`);

/** Waits for the forecast, which follows the verdict. */
export const settled = (page) => page.locator('#forecast[aria-busy="true"]').waitFor({ state: "detached" });
