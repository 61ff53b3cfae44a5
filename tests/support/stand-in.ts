import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/**
 * A loopback server, closed when the test ends, that stands between a client and `upstream`.
 * `intercept(call)` gets `{ path, headers, body, response, fetchReal, forward }` and decides what the client hears.
 */
export async function standIn(upstream, intercept) {
  const calls = [];
  const server = createServer(async (request, response) => {
    const { method, url: path, headers } = request;
    const body = await text(request);
    const { host, connection, ...passed } = headers;
    const fetchReal = () => fetch(upstream + path, { method, headers: passed, body: body || undefined });
    async function forward() {
      const real = await fetchReal();
      response.writeHead(real.status, { "content-type": real.headers.get("content-type") }).end(await real.text());
    }
    const call = { path, headers, body, response, fetchReal, forward, at: performance.now() };
    calls.push(call);
    await Promise.resolve(intercept(call, calls)).catch(() => response.destroy());
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, calls, close };
}
