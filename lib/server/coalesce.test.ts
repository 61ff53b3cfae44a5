import { expect, test } from "vitest";
import { coalesce } from "./coalesce";

test("callers share a read, but never one that began before they asked", async () => {
  let reads = 0;
  const read = coalesce(async () => {
    const number = ++reads;
    await new Promise(setImmediate);
    if (number === 1) throw new Error("first");
    return number;
  });
  const [first, ...later] = await Promise.allSettled([read(), read(), read()]);
  expect(first.reason.message).toBe("first");
  expect(later.map(({ value }) => value)).toEqual([2, 2]);
  expect(await read()).toBe(3);
});
