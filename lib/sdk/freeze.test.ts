import * as fc from "fast-check";
import { expect, it } from "vitest";
import { parseStrictJson } from "@/lib/json/strict";
import { freezeArguments } from "./freeze";

const nested = (levels) => (levels === 1 ? {} : { a: nested(levels - 1) });
const circle = {};
Object.assign(circle, { left: circle, right: circle });

it("writes any JSON object as JSON.stringify does", async () => {
  await fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue()), (args) => freezeArguments(args) === JSON.stringify(args)),
    { seed: 1 },
  );
});

it("keeps awkward names as data, and leaves undefined members out", () => {
  const text = '{"__proto__":{"a":1},"constructor":"\\u0000","toJSON":1}';
  expect(freezeArguments(Object.assign(JSON.parse(text), { unset: undefined }))).toBe(text);
});

it("reads a getter once", () => {
  let reads = 0;
  expect(freezeArguments(Object.defineProperty({}, "n", { enumerable: true, get: () => ++reads }))).toBe('{"n":1}');
  expect(reads).toBe(1);
});

it("nests exactly as deeply as the server accepts", () => {
  expect(() => parseStrictJson(`{"args":${freezeArguments(nested(63))}}`)).not.toThrow();
  expect(() => freezeArguments(nested(64))).toThrow(/too deeply/);
});

it.each([
  [{ a: NaN }, "args.a is NaN"],
  [{ a: [1, -Infinity] }, "args.a.1 is -Infinity"],
  [{ a: 1n }, "args.a is a bigint"],
  [{ a: [undefined] }, "args.a.0 is undefined"],
  [{ a: Array(1) }, "args.a.0 is undefined"],
  [{ toJSON: () => ({}) }, "args.toJSON is a function"],
  [{ a: { b: new Date(0) } }, "args.a.b is an instance of Date"],
  [{ a: new Map() }, "an instance of Map"],
  [{ a: Buffer.from("x") }, "an instance of Buffer"],
  [{ a: "\ud800" }, "lone surrogate"],
  [{ "\ud800": 1 }, "lone surrogate"],
  [circle, "circular"],
  [[], "must be an object"],
  [undefined, "must be an object"],
])("refuses case %#", (args, message) => {
  expect(() => freezeArguments(args)).toThrow(message);
});
