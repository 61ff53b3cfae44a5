import type { IncomingMessage } from "node:http";

/**
 * Whether the body has at most `maxBytes`. A reverse proxy may remove `Content-Length`, so a chunked body is buffered
 * in `request` until it ends or passes `maxBytes`. The next reader still gets all of it.
 */
export async function isBodyWithin(request: IncomingMessage, maxBytes: number): Promise<boolean> {
  const { headers } = request;
  if (!headers["transfer-encoding"]) return Number(headers["content-length"] ?? 0) <= maxBytes;
  const { promise, resolve } = Promise.withResolvers<boolean>();
  function checkBuffer(): void {
    if (request.readableLength > maxBytes || request.destroyed) resolve(false);
    else if (request.complete) resolve(true);
    // Returns nothing, as fewer bytes are buffered, and raises the stream's high-water mark above `maxBytes`.
    else request.read(maxBytes + 1);
  }
  // Before the listener is added: on an empty body that has arrived, that would emit `end` too early.
  checkBuffer();
  if (request.complete) return promise;
  request.on("readable", checkBuffer).on("close", checkBuffer);
  return promise.finally(() => request.off("readable", checkBuffer).off("close", checkBuffer));
}
