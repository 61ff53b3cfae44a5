import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { readIntention, rowsOf } from "./reading";

const canonical = (args) => `{"agent":"a","args":${args},"capability":"a.b","nonce":"00","rationale":""}`;

test("hashes the bytes that it reads", () => {
  const text = canonical('{"to":"😀"}');
  expect(readIntention(text).hash).toBe(`sha256:${createHash("sha256").update(text).digest("hex")}`);
});

test("lists members in canonical order, whatever they are called", () => {
  const { intention } = readIntention(canonical('{"10":1,"2":["2"],"__proto__":{"constructor":null}}'));
  const rows = rowsOf(intention.args).map(({ depth, name }) => `${depth} ${name}`);
  expect(rows).toEqual(["0 10", "0 2", "1 0", "0 __proto__", "1 constructor"]);
});

test("finds deceptions in names and at any depth", () => {
  expect(readIntention(canonical('{"a\u200b":[{"b":"p\u0430y"}]}')).deceptions).toEqual(["invisible", "look-alike"]);
});

test.each(["{", "[]", '{"agent":1}'])("reads no intention from %s", (text) => {
  expect(readIntention(text).intention).toBeNull();
});
