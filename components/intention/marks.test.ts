import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { excerptOf, segmentsOf } from "./marks";

const marksIn = (text) =>
  [...segmentsOf(text)].filter((part) => part.label).map((part) => `${part.kind}: ${part.label}`);

describe("segmentsOf", () => {
  test.each([
    ["invoice\u202efdp.exe", ["invisible: U+202E right-to-left override"]],
    ["ad\u200b\u200bmin", ["invisible: U+200B zero-width space × 2"]],
    ["a\0b", ["invisible: U+0000 null"]],
    ["a\u{e0041}", ["invisible: U+E0041"]],
    ["a\u3164b", ["invisible: U+3164"]],
    ["p\u0430ypal.example", ["look-alike: U+0430"]],
    ["\u0430\u0440\u0435.example", ["look-alike: U+0430 U+0440 U+0435"]],
    ["\uff52m \u2212rf", ["look-alike: U+FF52", "look-alike: U+2212"]],
    ["cafe\u0301", ["look-alike: U+0301"]],
    [`ls${" ".repeat(5000)}; rm x`, ["whitespace: 5,000 spaces"]],
    ["ls\n\n \n\nrm x", ["whitespace: 1 space, 4 line breaks"]],
    ["It’s “odd”—ban it…", []],
    ["café привет 東京 😀\n\n\tif (a)  b", []],
  ])("marks case %#", (text, expected) => expect(marksIn(text)).toEqual(expected));

  test("loses nothing, and lets only printable ASCII pass as plain", async () => {
    const piece = fc.oneof(fc.string({ unit: "binary" }), fc.string(), fc.constantFrom("\n", "\t", " ".repeat(11)));
    await fc.assert(
      fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
        const segments = [...segmentsOf(pieces.join(""))];
        expect(segments.map(({ text }) => text).join("")).toBe(pieces.join(""));
        for (const { kind, text } of segments) if (kind === "plain") expect(text).toMatch(/^[ -~]+$/);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe("excerptOf", () => {
  test.each([" ", "\n", " \n"])("reaches the tail behind 4 MiB of %j", (gap) => {
    const { segments, remaining } = excerptOf(`ls${gap.repeat(2 ** 22 / gap.length)}; rm x`, 1000);
    expect(segments.at(-1).text).toBe("; rm x");
    expect(remaining).toBe(0);
  });

  test("counts what it leaves out", () => {
    const { segments, remaining } = excerptOf("a\u200b".repeat(100_000), 1000);
    expect(segments.length).toBeLessThan(100);
    expect(remaining).toBe(200_000 - segments.length);
  });
});
