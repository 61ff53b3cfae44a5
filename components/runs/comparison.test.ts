import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Vault } from "@/lib/loop/vault/vault";
import { compare, tokenTable } from "./comparison";
import { shorten } from "./lines";

function compared(real) {
  const vault = new Vault();
  const model = vault.hide(real);
  return compare({ model, real }, tokenTable(vault.snapshot().entries));
}
const partsIn = ({ lines }) => lines.flatMap(({ parts }) => parts);
const textOf = ({ lines }) => lines.map(({ parts }) => parts.map(({ text }) => text).join("")).join("\n");
const marked = (excerpt) => partsIn(excerpt).flatMap(({ token, text }) => (token ? [[token, text]] : []));

test("each value is marked with its own token, even where one begins with another", () => {
  const { real } = compared({ note: 'from "10.0.0.1"\t10.0.0.10', again: "10.0.0.1" });
  expect(marked(real)).toEqual([
    ["IP_ADDRESS_1", "10.0.0.1"],
    ["IP_ADDRESS_2", "10.0.0.10"],
    ["IP_ADDRESS_1", "10.0.0.1"],
  ]);
});

test("a secret is flagged for masking, as a text with escapes or as a number", () => {
  const { real } = compared({ password: 'a "quoted" one', pin: 123456, host: "10.0.0.1" });
  const secrets = partsIn(real).filter(({ masked }) => masked);
  expect(secrets.map(({ text }) => text)).toEqual(['a \\"quoted\\" one', "123456"]);
});

test("a secret that the model made up is masked on both sides, as on a review page", () => {
  const tokens = tokenTable([{ token: "HOSTNAME_1", value: "db.example.com" }]);
  const call = (host) => ({ pin: 4711, command: `login ${host} --password hunter2` });
  const { model, real } = compare({ model: call("HOSTNAME_1"), real: call("db.example.com") }, tokens);
  const shown = (side) =>
    partsIn(side)
      .map(({ text, masked }) => masked ?? text)
      .join("");
  expect(shown(model)).toBe('{"pin": "••••••••","command": "login HOSTNAME_1 --password ••••••••"}');
  expect(shown(real)).toBe('{"pin": "••••••••","command": "login db.example.com --password ••••••••"}');
});

test("where the two sides part, the real one is still shown as it is", () => {
  const tokens = tokenTable([{ token: "IP_ADDRESS_1", value: "10.0.0.1" }]);
  const { real } = compare({ model: "Ban IP_ADDRESS_1 now", real: "Ban 10.9.9.9 now" }, tokens);
  expect([textOf(real), marked(real)]).toEqual(["Ban 10.9.9.9 now", []]);
});

test("the real side always reads back as the real value", async () => {
  const leaf = fc.oneof(fc.ipV4(), fc.emailAddress(), fc.string({ unit: "binary" }), fc.integer());
  const values = fc.dictionary(fc.oneof(fc.constantFrom("password", "pin"), fc.ipV4(), fc.string()), leaf);
  await fc.assert(
    fc.property(values, (value) => {
      const { model, real } = compared({ ...value });
      expect(textOf(real ?? model).replaceAll("\n", "")).toBe(JSON.stringify(value, null, 1).replace(/\n */g, ""));
    }),
    { seed: 7, numRuns: 200 },
  );
});

test("only the beginning of a large value is sent, and the rest is counted", () => {
  const text = "😀".repeat(500_000);
  const { model } = compare({ model: text, real: text }, new Map());
  expect([textOf(model).length, model.remaining]).toEqual([20_000, 980_000]);
  const shorter = shorten(model, { lines: 1, characters: 3 });
  expect([textOf(shorter), shorter.remaining]).toEqual(["😀", 999_998]);
});
