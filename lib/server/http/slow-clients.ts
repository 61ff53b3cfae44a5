import type { Socket } from "node:net";

/** Node enforces these, once for each checking interval. */
export const REQUEST_DEADLINES = { headersTimeout: 15_000, requestTimeout: 60_000, connectionsCheckingInterval: 1000 };

const SWEEP_MS = 1000;
const MAX_UNREAD_MS = 60_000;
const MAX_UNREAD_BYTES = 64 * 1024 * 1024;

/** Node would keep an answer that nobody reads for ever. Returns a function that ends the watch. */
export function dropClientsThatDoNotRead(sockets: ReadonlySet<Socket>): () => void {
  const stalls = new WeakMap<Socket, { sent: number; since: number }>();
  const sweep = setInterval(() => {
    const now = performance.now();
    let unread = 0;
    for (const socket of sockets) {
      if (socket.writableLength === 0) continue;
      const sent = socket.bytesWritten - socket.writableLength;
      const stall = stalls.get(socket);
      if (stall?.sent !== sent) stalls.set(socket, { sent, since: now });
      else if (now - stall.since >= MAX_UNREAD_MS || unread + socket.writableLength > MAX_UNREAD_BYTES)
        socket.destroy();
      else unread += socket.writableLength;
    }
  }, SWEEP_MS).unref();
  return () => clearInterval(sweep);
}
