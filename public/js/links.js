// Deflates and inflates links.
"use strict";

/**
 * Stops as soon as the result is longer than `limit`. Rejects on damaged input.
 * @param {Uint8Array} bytes
 * @param {boolean} inflate
 * @param {number} limit
 */
async function recode(bytes, inflate, limit) {
  // A browser inflates all of a piece at once, and a piece can grow a thousandfold.
  const PIECE = 4096;
  const source = new ReadableStream({
    start(controller) {
      for (let at = 0; at < bytes.length; at += PIECE) controller.enqueue(bytes.slice(at, at + PIECE));
      controller.close();
    },
  });
  const reader = source.pipeThrough(new (inflate ? DecompressionStream : CompressionStream)("deflate")).getReader();
  const pieces = [];
  for (let length = 0; length <= limit; ) {
    const { value } = await reader.read();
    if (!value) break;
    pieces.push(value);
    length += value.length;
  }
  return new Uint8Array(await new Blob(pieces).arrayBuffer());
}
