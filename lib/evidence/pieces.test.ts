import { expect, test } from "vitest";
import { piecesOf } from "./pieces";

test.each([[[]], [["a", "😀".repeat(100_000)]], [Array(50_000).fill("é😀")]])(
  "pieces are bounded, split no character and add up to the file (%#)",
  async (texts) => {
    const pieces = [];
    for await (const { text } of piecesOf("file", texts)) pieces.push(text);
    expect(pieces.join("")).toBe(texts.join(""));
    expect(pieces).toHaveLength(Math.floor(texts.join("").length / 65_536) + 1);
    expect(pieces.every((text) => text.length <= 65_536 && text.isWellFormed())).toBe(true);
  },
);
