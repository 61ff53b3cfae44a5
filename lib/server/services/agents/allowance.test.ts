import { expect, test } from "vitest";
import { Allowance } from "./allowance";

test("an allowance refills evenly, saves up one period at most, and refusals cost nothing", () => {
  const allowance = new Allowance({ requests: 2, per: "minute" }, 0);
  const takeAt = (...seconds) => seconds.map((second) => allowance.take(second * 1000));
  expect(takeAt(0, 0, 0, 15, 29.5)).toEqual([0, 0, 30, 15, 1]);
  expect(takeAt(30.001, 30.001)).toEqual([0, 30]);
  expect(takeAt(9000, 9000, 9000)).toEqual([0, 0, 30]);
});
