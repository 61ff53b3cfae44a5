import { expect, test } from "vitest";
import { retryAfterSeconds } from "./channels/post";
import { backoffSeconds } from "./deliver";

test.each([
  ["120", 120],
  ["Fri, 01 Jan 2027 00:10:00 GMT", 600],
  ["Thu, 31 Dec 2026 00:00:00 GMT", undefined],
  ["9".repeat(400), 86_400],
  ["soon", undefined],
  [undefined, undefined],
])("Retry-After, case %#", (header, seconds) => expect(retryAfterSeconds(header, Date.UTC(2027, 0))).toBe(seconds));

test("the pause doubles up to five minutes, less up to a quarter by chance", () => {
  expect([1, 2, 3, 8, 9, 5000].map((attempts) => backoffSeconds(attempts, 0))).toEqual([2, 4, 8, 256, 300, 300]);
  expect(backoffSeconds(3, 1)).toBe(6);
});
