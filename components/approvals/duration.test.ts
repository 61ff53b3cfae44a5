import { expect, test } from "vitest";
import { formatDuration } from "./duration";

test.each([
  [-3, "0s"],
  [0.9, "0s"],
  [59.9, "59s"],
  [60, "1m 00s"],
  [245, "4m 05s"],
  [7259, "2h 00m"],
  [90_000, "1d 01h"],
])("%d seconds read as %s", (seconds, text) => expect(formatDuration(seconds)).toBe(text));
