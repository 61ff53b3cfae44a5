import * as fc from "fast-check";
import { expect, test } from "vitest";
import { call, calling, DONE, rig } from "./testing/rig";
import { WordSearch } from "./vault/search";
import { splitAtTokens } from "./vault/tokens";
import { Vault } from "./vault/vault";
import { atOnce } from "./work";

const SEEDED = { seed: 20270102, numRuns: 400 };
const PATTERNS = [{ name: "CASE", pattern: "case-\\d+" }];
const among = (letters, limits) => fc.string({ unit: fc.constantFrom(...letters), ...limits });
const hex = (length) => among("0123456789abcdef", { minLength: length, maxLength: length });

const recognisable = fc.oneof(
  fc.ipV4(),
  fc.ipV6().filter((address) => address.length > 6),
  fc.tuple(fc.ipV4(), fc.nat(32)).map((parts) => parts.join("/")),
  fc.array(hex(2), { minLength: 6, maxLength: 6 }).map((bytes) => bytes.join(":")),
  fc.tuple(among("abz09", { minLength: 1 }), fc.constantFrom("com", "co.uk", "lan")).map((parts) => parts.join(".")),
  among("abz09", { minLength: 1 }).map((mailbox) => `${mailbox}@example.org`),
  hex(64),
);
const fragment = fc.oneof(
  recognisable,
  fc.string({ unit: "grapheme", maxLength: 4 }),
  fc.constantFrom(..."⟦⟧_01a.:@/ \n\"'\\{}[],=%"),
  fc.constantFrom(
    "IP_ADDRESS_1",
    "SECRET_1",
    "SECRET_",
    "LITERAL_1",
    "CASE_1",
    "case-7",
    "hunter2",
    "10.0.0.1",
    "4711",
  ),
  fc.constantFrom("password=", '"token":', "pin: ", "http://a:", "host=", "--secret ", "-----BEGIN A-----", "%40"),
);
const text = fc.array(fragment, { maxLength: 8 }).map((fragments) => fragments.join(""));
const key = fc.oneof(text, fc.constantFrom("password", "host", "name", "value", "__proto__"));
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.constantFrom(null, true, 4711, 0.5, -1, 1e21),
    fc.array(tie("json"), { maxLength: 3 }),
    fc.array(fc.tuple(key, tie("json")), { maxLength: 3 }).map(Object.fromEntries),
  ),
}));

/** Every key and scalar, without its tokens. */
function wordsOf(value) {
  if (typeof value === "object" && value) {
    return (Array.isArray(value) ? value : Object.entries(value).flat()).flatMap(wordsOf);
  }
  const pieces = typeof value === "boolean" || value === null ? [] : splitAtTokens(String(value), () => true);
  return pieces.flatMap(({ text, token }) => (token ? [] : [text]));
}

test("tokenising then resolving returns the original, across snapshots", async () => {
  const property = fc.property(fc.array(json, { minLength: 1, maxLength: 4 }), (values) => {
    const unbroken = new Vault({ patterns: PATTERNS });
    let vault = new Vault({ patterns: PATTERNS });
    const hidden = values.map((value) => {
      const seen = vault.hide(value);
      vault = new Vault(JSON.parse(JSON.stringify(vault.snapshot())));
      return seen;
    });
    expect(JSON.stringify(vault.resolve(hidden))).toBe(JSON.stringify(values));
    expect(hidden).toEqual(values.map((value) => unbroken.hide(value)));
  });
  await fc.assert(property, SEEDED);
});

test("no value that the vault holds is left in what it gives out", async () => {
  const property = fc.property(fc.array(json, { minLength: 1, maxLength: 4 }), (values) => {
    const vault = new Vault({ patterns: PATTERNS });
    for (const value of values) {
      const words = wordsOf(vault.hide(value));
      const { entries, parts } = vault.snapshot();
      const held = entries.filter(({ token }) => !token.startsWith("LITERAL")).map(({ value }) => String(value));
      const long = [...held, ...parts.map(([, part]) => part)].filter((one) => one.trim().length >= 6);
      expect(long.filter((one) => words.some((word) => word.includes(one)))).toEqual([]);
    }
  });
  await fc.assert(property, SEEDED);
});

test("no planted value reaches the proposer, by the request, a result, a key or feedback", async () => {
  const secret = fc.string({ unit: "grapheme-ascii", minLength: 6 }).map((tail) => `zq${tail}`);
  const around = fc.constantFrom(["", ""], ["(", ")"], ["at ", "."], ['"', '",'], ["to=", "&"], ["\n", ", and"]);
  const planted = fc.array(recognisable, { minLength: 3, maxLength: 3 });
  const property = fc.asyncProperty(planted, secret, around, text, async (values, password, [open, close], noise) => {
    const [first, second, third] = values.map((value) => open + value + close);
    const results = [{ [second]: third, password }, { error: noise + password + noise + values.join(noise) }];
    const LIST = calling(call("fw.list"));
    const run = rig([LIST, calling(call("fw.ban", { ip: ["SECRET_1"] })), LIST, DONE], () => results.shift());
    expect(await run.start(first)).toMatchObject({ status: "completed", steps: { length: 2 } });
    const shown = run.prompts.flatMap(({ messages }) => messages.map(({ text }) => text)).join("\n");
    for (const value of [...values, password]) expect(shown).not.toContain(JSON.stringify(value).slice(1, -1));
  });
  await fc.assert(property, SEEDED);
});

test("the search finds what a plain search finds, longest first", async () => {
  const words = fc.uniqueArray(among("ab", { minLength: 1, maxLength: 5 }));
  const property = fc.property(words, among("abAc", { maxLength: 30, size: "max" }), (sought, within) => {
    const found = [];
    atOnce(WordSearch.of(sought)).scan(within, (word, end) => (found.push([sought[word], end]), false));
    const byLength = sought.toSorted((left, right) => right.length - left.length);
    const endingAt = (end) => byLength.filter((word) => within.toLowerCase().endsWith(word, end));
    expect(found).toEqual([...within].flatMap((_, at) => endingAt(at + 1).map((word) => [word, at + 1])));
  });
  await fc.assert(property, SEEDED);
});
