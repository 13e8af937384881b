// A static web host on loopback that behaves like a usual one: gzip, ETags and plain 404s.
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".webmanifest": "application/manifest+json",
};
const zipped = new Map();

/**
 * Serves a folder at `path`. `sent` lists each answer as `{ file, status, bytes }`; while `down` is set, connections
 * are dropped.
 */
export async function serve(folder, { path = "/", gzip = false, cacheControl = "max-age=600" } = {}) {
  /** @type {{ file: string, status: number, bytes: number }[]} */
  const sent = [];
  const site = { url: "", sent, down: false, close };
  const server = createServer(async (request, response) => {
    if (site.down) return request.socket.destroy();
    const { pathname } = new URL(request.url, site.url);
    const file = pathname.slice(path.length) || "index.html";
    const answer = (status, headers = {}, body = "") => {
      sent.push({ file, status, bytes: body.length });
      response.writeHead(status, headers).end(body);
    };
    const body = pathname.startsWith(path) && (await readFile(join(folder, file)).catch(() => null));
    if (!body) return answer(404);
    const etag = `"${createHash("sha1").update(body).digest("hex")}"`;
    const headers = { "Content-Type": TYPES[extname(file)] ?? "text/plain", ETag: etag, "Cache-Control": cacheControl };
    if (request.headers["if-none-match"] === etag) return answer(304, headers);
    if (!gzip) return answer(200, headers, body);
    if (!zipped.has(etag)) zipped.set(etag, gzipSync(body, { level: 9 }));
    return answer(200, { ...headers, "Content-Encoding": "gzip" }, zipped.get(etag));
  });
  function close() {
    server.close();
    server.closeAllConnections();
  }
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  site.url = `http://127.0.0.1:${server.address().port}${path}`;
  return site;
}
