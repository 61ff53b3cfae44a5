import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isConfirmKey } from "./confirm-key";

const NO_MODIFIERS = { ctrlKey: false, metaKey: false, altKey: false, shiftKey: false, repeat: false };

test("no key that types text confirms, with Shift, Option or AltGr", async () => {
  const keyPress = fc.record({
    key: fc.oneof(fc.constantFrom("y", "Y", "н", " ", "Enter", "Tab"), fc.string({ unit: "grapheme", maxLength: 1 })),
    code: fc.constantFrom("KeyY", "KeyZ", "Enter", "Space"),
    shiftKey: fc.boolean(),
    repeat: fc.boolean(),
  });
  const modifiers = fc.constantFrom({}, { altKey: true }, { altKey: true, ctrlKey: true });
  await fc.assert(
    fc.property(keyPress, modifiers, (press, held) => !isConfirmKey({ ...NO_MODIFIERS, ...press, ...held })),
    { seed: 15, numRuns: 2000 },
  );
});

test.each([
  ["Ctrl+Y", { key: "y", code: "KeyY", ctrlKey: true }, true],
  ["⌘Y", { key: "y", code: "KeyY", metaKey: true }, true],
  ["Ctrl+Y with Caps Lock", { key: "Y", code: "KeyY", ctrlKey: true }, true],
  ["Ctrl+Y on a German layout", { key: "y", code: "KeyZ", ctrlKey: true }, true],
  ["Ctrl+Z on a German layout", { key: "z", code: "KeyY", ctrlKey: true }, false],
  ["Ctrl+Y on a Russian layout", { key: "н", code: "KeyY", ctrlKey: true }, true],
  ["a held Ctrl+Y", { key: "y", code: "KeyY", ctrlKey: true, repeat: true }, false],
  ["Ctrl+Enter", { key: "Enter", code: "Enter", ctrlKey: true }, false],
])("%s", (_, press, expected) => {
  expect(isConfirmKey({ ...NO_MODIFIERS, ...press })).toBe(expected);
});
