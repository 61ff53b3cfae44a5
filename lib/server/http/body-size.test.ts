import { once } from "node:events";
import { createServer, request } from "node:http";
import { text } from "node:stream/consumers";
import { setImmediate, setTimeout } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { isBodyWithin } from "./body-size";

const MAX_BYTES = 64 * 1024;
const server = createServer(async (incoming, response) => {
  if (incoming.url === "/late") await setTimeout(5);
  const isWithin = await isBodyWithin(incoming, MAX_BYTES);
  await setImmediate();
  let byteCount = 0;
  incoming.on("data", (chunk) => (byteCount += chunk.length));
  incoming.on("end", () => response.end(`${isWithin} ${byteCount}`));
});
beforeAll(() => once(server.listen(0, "127.0.0.1"), "listening"));
afterAll(() => server[Symbol.asyncDispose]());

async function post(path, headers, chunkSizes) {
  const { port } = server.address();
  const outgoing = request({ host: "127.0.0.1", port, path, method: "POST", headers, agent: false });
  const answered = once(outgoing, "response");
  for (const size of chunkSizes) {
    outgoing.write(Buffer.alloc(size));
    await setTimeout(1);
  }
  outgoing.end();
  return text((await answered)[0]);
}

describe.each(["/", "/late"])("at %s", (path) => {
  test.each([
    [[], true],
    [[0], true],
    [[10, 10], true],
    [[MAX_BYTES], true],
    [[MAX_BYTES, 1], false],
    [[1000, 8 * MAX_BYTES], false],
  ])("chunks of %j bytes give %s, and stay readable", async (chunkSizes, expected) => {
    const byteCount = chunkSizes.reduce((sum, size) => sum + size, 0);
    for (const headers of [{ "transfer-encoding": "chunked" }, { "content-length": byteCount }]) {
      expect(await post(path, headers, chunkSizes)).toBe(`${expected} ${byteCount}`);
    }
  });
});
