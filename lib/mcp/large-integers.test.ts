import * as fc from "fast-check";
import { expect, test } from "vitest";
import { stringifyExactJson } from "@/lib/json/large-integers";
import { decodeLargeIntegers, encodeLargeIntegers, markResponse } from "./large-integers";

function createResponse(text, chunkSize, contentType) {
  const bytes = Buffer.from(text);
  const chunks = Array.from({ length: Math.ceil(bytes.length / chunkSize) }, (_, index) =>
    bytes.subarray(index * chunkSize, (index + 1) * chunkSize),
  );
  return new Response(ReadableStream.from(chunks), { headers: { "content-type": contentType } });
}

test("a JSON body keeps every value, wherever its chunks end", async () => {
  const integer = fc.bigInt(-(2n ** 64n), 2n ** 64n);
  const text = fc.string({ unit: fc.constantFrom('"', "\\", "é", "\u2028", "\n", " 1234567890123456789 ") });
  const values = fc.array(fc.oneof(integer, text, fc.dictionary(text, integer), fc.jsonValue()));
  const property = fc.asyncProperty(
    values,
    fc.integer({ min: 1, max: 99 }),
    fc.nat(1),
    async (value, chunkSize, indent) => {
      const response = markResponse(createResponse(stringifyExactJson(value, indent), chunkSize, "application/json"));
      const message = decodeLargeIntegers(await response.json());
      expect(JSON.stringify(encodeLargeIntegers(message))).toBe(stringifyExactJson(value));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test("in an event stream, only the data is changed", async () => {
  const stream = ': a "comment\r\nid: 1234567890123456789\r\ndata: [1234567890123456789]\r\n\r\n';
  const [comment, id, data] = (await markResponse(createResponse(stream, 7, "text/event-stream")).text()).split("\r\n");
  expect([comment, id]).toEqual(stream.split("\r\n").slice(0, 2));
  expect(decodeLargeIntegers(JSON.parse(data.slice("data:".length)))).toEqual([1234567890123456789n]);
});
