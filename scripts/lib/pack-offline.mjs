// Packs a built site into FOLDER/jobsmith-offline.html: styles and scripts inline, every other file as a data block.
// @ts-check
import { createHash } from "node:crypto";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

const folder = process.argv[2];
/** @param {string} path */
const read = (path) => readFileSync(join(folder, path));

/**
 * @param {string} path
 * @param {Buffer} bytes
 */
const dataUrl = (path, bytes) => `data:${path.endsWith(".svg") ? "image/svg+xml" : ""};base64,${bytes.toString("base64")}`;

/** @param {string} path */
const block = (path, bytes = read(path)) =>
  `<script type="text/plain" data-file="${encodeURI(path)}">${dataUrl(path, bytes)}</script>`;

let page = read("index.html").toString();

/**
 * Cuts the matching tags out of the page and returns the paths that they named.
 * @param {RegExp} tags
 */
function cut(tags) {
  const found = [...page.matchAll(tags)].map(([tag]) => /(?:href|src)="(.+?)"/.exec(tag)?.[1] ?? "");
  if (found.length === 0) throw new Error(`index.html has nothing like ${tags}`);
  page = page.replace(tags, "");
  return found;
}

/** @param {string[]} paths */
const joined = (paths) => paths.map((path) => read(path).toString()).join("\n");
/** @param {string} text */
const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

const style = joined(cut(/<link rel="stylesheet".*?>/g));
const script = joined(cut(/<script .*?><\/script>/g));
const [wasm] = cut(/<link id="wasm".*?>/g);
const [icon] = cut(/<link rel="icon".*?>/g);
cut(/<link rel="(manifest|preload|apple-touch-icon)".*?>/g);

const policy = [
  "default-src 'none'",
  `script-src ${hash(script)} 'wasm-unsafe-eval'`,
  `style-src ${hash(style)}`,
  "img-src data:",
  "connect-src data:",
  "base-uri 'none'",
  "form-action 'none'",
];
const data = ["profiles", "lessons"].flatMap((kind) => readdirSync(join(folder, kind)).map((name) => `${kind}/${name}`));
const head = [
  `<link rel="icon" href="${dataUrl(icon, read(icon))}">`,
  `<style>${style}</style>`,
  "</head>",
];
const body = [
  // Saving a copy replaces what this element holds.
  `<div id="site-files" hidden="">${data.map((path) => block(path)).join("")}</div>`,
  block(icon),
  block("app.wasm.gz", gzipSync(read(wasm))),
  `<script>${script}</script>`,
  "</body>",
];
page = page
  .replace(/default-src [^"]*/, policy.join("; "))
  .replace("</body>", () => body.join("\n"))
  .replace("</head>", () => head.join("\n"));
writeFileSync(join(folder, "jobsmith-offline.html"), page);
