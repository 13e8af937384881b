// Takes a picture of the built site, and prints whatever the page logs.
//   node tests/browser/screenshot.js OUT.png ['?cluster=g2'] [--phone] [--dark] [--full] [--click TEXT]... [--script FILE]
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { DESKTOP, DIST, PHONE, launch, ready } from "./support/browser.js";
import { serve } from "./support/server.js";

const flag = { type: "boolean" };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { phone: flag, dark: flag, full: flag, click: { type: "string", multiple: true }, script: { type: "string" } },
});
const [path = "screenshot.png", address = ""] = positionals;
const [site, browser] = await Promise.all([serve(DIST), launch()]);
try {
  const page = await browser.newPage({
    viewport: values.phone ? PHONE : DESKTOP,
    colorScheme: values.dark ? "dark" : "light",
  });
  page.on("console", (message) => console.log(message.type(), message.text(), message.location().url));
  page.on("pageerror", (error) => console.log(error.stack));
  await page.goto(site.url + address);
  await ready(page);
  if (values.script) await page.locator("#script").fill(readFileSync(values.script, "utf8"));
  for (const text of values.click ?? []) await page.getByText(text).filter({ visible: true }).first().click();
  // The forecast follows the verdict.
  await page.waitForTimeout(1000);
  await page.screenshot({ path, fullPage: values.full });
} finally {
  await browser.close();
  site.close();
}
