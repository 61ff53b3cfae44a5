import { once } from "node:events";
import { createServer } from "node:http";
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { expect, onTestFinished, test, vi } from "vitest";
import { isUnprocessedRequest } from "./http";
import { openTransport } from "./transport";
import { Upstream } from "./upstream";

const ANSWER = { jsonrpc: "2.0", id: 1, result: { content: [] } };

test.each([
  ["headers", "application/json", JSON.stringify(ANSWER)],
  ["body", "text/event-stream", `data: ${JSON.stringify(ANSWER)}\n\n`],
])("a call outlasts the default %s timeout of fetch", async (phase, contentType, body) => {
  const original = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ [`${phase}Timeout`]: 1 }));
  const responses = [];
  const server = createServer((_, response) => {
    response.setHeader("content-type", contentType);
    if (phase === "body") response.flushHeaders();
    responses.push(response);
  });
  onTestFinished(() => {
    setGlobalDispatcher(original);
    server.close().closeAllConnections();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = new URL(`http://127.0.0.1:${server.address().port}`);
  const upstream = new Upstream(openTransport({ url, headers: new Headers() }));
  await upstream.start({ onPush() {}, onGone() {} });
  const answer = upstream.request({ jsonrpc: "2.0", id: 1, method: "tools/call" }, new AbortController().signal);
  await vi.waitUntil(() => responses.length === 1, { timeout: 5000 });

  // A later request with the defaults times out first.
  const code = `UND_ERR_${phase.toUpperCase()}_TIMEOUT`;
  await expect(fetch(url).then((response) => response.text())).rejects.toMatchObject({ cause: { code } });
  responses[0].end(body);
  expect(await answer).toEqual(ANSWER);
});

test.each([
  ["status 401", (response) => response.writeHead(401).end(), true],
  ["status 429", (response) => response.writeHead(429).end(), true],
  ["a refused connection", undefined, true],
  ["status 500", (response) => response.writeHead(500).end(), false],
  ["a reset connection", (response) => response.destroy(), false],
  ["an empty stream", (response) => response.writeHead(200, { "content-type": "text/event-stream" }).end(), false],
])("isUnprocessedRequest after %s", async (_, respond, expected) => {
  const server = createServer((_, response) => respond(response));
  onTestFinished(() => server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = new URL(`http://127.0.0.1:${server.address().port}`);
  if (!respond) await once(server.close(), "close");
  const upstream = new Upstream(openTransport({ url, headers: new Headers() }));
  await upstream.start({ onPush() {}, onGone() {} });
  const answer = upstream.request({ jsonrpc: "2.0", id: 1, method: "tools/call" }, new AbortController().signal);
  expect(await answer.catch(isUnprocessedRequest)).toBe(expected);
});
