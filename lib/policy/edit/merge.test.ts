import * as fc from "fast-check";
import { expect, it } from "vitest";
import { parsePolicy } from "../parse";
import { STARTERS } from "../starters";
import { asWritten, insertRule, moveRule, removeItem, replaceRule, toggleRule } from "./edits";
import { mergeSources } from "./merge";
import { outlineOf, rulesOf, textOf } from "./outline";

const rule = (id, effect = "allow") => `  - id: ${id}\n    match: { capability: a.${id} }\n    effect: ${effect}\n`;
const file = (...rules) => `rules:\n${rules.join("")}`;
const ANCESTOR = file(rule("a"), rule("b"), rule("c"));
const merge = (mine, text, ancestor = ANCESTOR) => mergeSources(ancestor, mine, { text, name: "theirs" });
const open = (text) => outlineOf(text).outline;
const edit = (outline, at, change) => replaceRule(outline, at, { ...asWritten(outline.rules.items[at]), ...change });
const rulesIn = (text) => parsePolicy(text).policy.rules;
const settled = (text, side) =>
  text.replace(/^<{7}.*\n([^]*?)^={7}\n([^]*?)^>{7}.*\n/gm, side === "mine" ? "$1" : "$2");
const named = (ids) => file(...[...ids].map((id) => rule(id)));

it("combines changes to different rules, whatever the line ends", () => {
  const theirs = file(rule("a"), rule("b"), rule("c"), rule("d")).replaceAll("\n", "\r\n");
  expect(merge(file(rule("a", "block"), rule("b"), rule("c")), theirs)).toEqual({
    text: file(rule("a", "block"), rule("b"), rule("c"), rule("d")),
    clashes: 0,
    ids: [],
  });
});

it("takes a change that both made once", () => {
  const both = file(rule("a"), rule("c"));
  expect(merge(both, both)).toEqual({ text: both, clashes: 0, ids: [] });
});

it.each([
  ["change one line", file(rule("a"), rule("b", "warn"), rule("c")), file(rule("a"), rule("b", "block"), rule("c"))],
  ["change and delete a rule", file(rule("a"), rule("b"), rule("c", "warn")), file(rule("a"), rule("b"))],
  ["add a rule in one place", ANCESTOR + rule("d", "warn"), ANCESTOR + rule("e")],
])("keeps both sides, in a text that cannot be published, when they %s", (_, mine, theirs) => {
  const { text, clashes } = merge(mine, theirs);
  expect(clashes).toBe(1);
  expect(text.replace(/<{7}.*\n|={7}\n[^>]*>{7}.*\n/g, "")).toBe(mine);
  expect(text.replace(/<{7}[^=]*={7}\n|>{7}.*\n/g, "")).toBe(theirs);
  expect(parsePolicy(text).ok).toBe(false);
});

it.each(STARTERS)("a rule that one side moves takes the other's change along: $id", ({ policy }) => {
  const outline = open(policy);
  const last = outline.rules.items.length - 1;
  for (const change of [(one, at) => removeItem(one, "rules", at), toggleRule])
    for (let from = 0; from <= last; from++) {
      const to = (from + 2) % (last + 1);
      const mine = moveRule(outline, from, to);
      const { text } = merge(textOf(mine), textOf(change(outline, from)), policy);
      expect(rulesIn(text)).toEqual(rulesOf(change(mine, to)));
    }
});

const alike = (id, effect = "allow") =>
  `  - id: ${id}\n    match:\n      capability: pay.refund\n      agent: ${id}\n      args:\n        amount: { op: lte, value: 500 }\n        currency: { op: eq, value: EUR }\n    effect: ${effect}\n    reason: Small refunds.\n`;

it.each([
  ["swaps it with a like rule", [alike("a"), alike("b")], [alike("a", "block"), alike("b")]],
  ["adds a like rule above it", [alike("a")], [alike("a", "block")]],
])("a block stays on its rule when the other side %s", (_, ancestor, theirs) => {
  expect(merge(file(alike("b"), alike("a")), file(...theirs), file(...ancestor)).text).toBe(
    file(alike("b"), alike("a", "block")),
  );
});

it.each([1, 3])("a narrowed anchor reaches rule %i, whose alias the form wrote out", (at) => {
  const { policy } = STARTERS.find(({ id }) => id === "coding-agent");
  const theirs = policy.replace("value: [/srv/project]", "value: [/srv/project/src]");
  const { text } = merge(textOf(edit(open(policy), at, { reason: "Fine." })), theirs, policy);
  expect(rulesIn(text)).toEqual(rulesOf(edit(open(theirs), at, { reason: "Fine." })));
});

it("shows both meanings of a rule that was cut loose from a changed anchor above the rules", () => {
  const ancestor = `x-bot: &bot bot-*\n\nrules:\n  - id: a\n    match: { capability: a.a, agent: *bot }\n    effect: allow\n`;
  const { text, ids } = merge(ancestor.replace("*bot", "bot-*"), ancestor.replace("bot-*", "bot-1"), ancestor);
  expect(ids).toEqual(["a"]);
  expect(["mine", "theirs"].map((side) => rulesIn(settled(text, side))[0].match.agent)).toEqual(["bot-*", "bot-1"]);
});

it("a clash about a rule's place names it, and either choice keeps the edits to it", () => {
  const theirs = named("bcdae").replace(rule("a"), rule("a", "block"));
  const { text, ids } = merge(named("bcdea"), theirs, named("abcde"));
  expect(ids).toEqual(["a"]);
  expect(text).toContain("<<<<<<< yours (a)\n");
  expect(settled(text, "theirs")).toBe(theirs);
  expect(settled(text, "mine")).toBe(named("bcde") + rule("a", "block"));
});

it("a rule without an id does not come back because the other side edited it", () => {
  const unnamed = (effect) => `  - { match: { capability: a.x }, effect: ${effect} }\n`;
  const [ancestor, theirs] = ["allow", "warn"].map((effect) => file(rule("a"), unnamed(effect), rule("b")));
  const { text } = merge(named("ab"), theirs, ancestor);
  expect([settled(text, "mine"), settled(text, "theirs")]).toEqual([named("ab"), theirs]);
});

it("combines nothing with a text that has errors", () => {
  const [mine, theirs] = [file(rule("a", "blok"), rule("b"), rule("c")), named("abcd")];
  const { text } = merge(mine, theirs);
  expect([settled(text, "mine"), settled(text, "theirs")]).toEqual([mine, theirs]);
});

it("a clean merge holds every change, removal and reordering of each side", async () => {
  const ancestor = file(...[..."abcdefgh"].map((id) => alike(id)));
  const steps = fc.array(fc.tuple(fc.nat(5), fc.nat(99), fc.nat(99)), { minLength: 1, maxLength: 3 });
  const after = (list, side) =>
    list.reduce((outline, [kind, first, second], step) => {
      const [at, to] = [first, second].map((number) => number % outline.rules.items.length);
      return [
        () => moveRule(outline, at, to),
        () => removeItem(outline, "rules", at),
        () => toggleRule(outline, at),
        () => edit(outline, at, { effect: second % 2 ? "block" : "warn" }),
        () => edit(outline, at, { reason: `From ${side}.` }),
        () => insertRule(outline, to, { ...rulesOf(outline)[at], id: `${side}-${step}` }),
      ][kind]();
    }, open(ancestor));
  const old = rulesIn(ancestor);
  const find = (rules, id) => rules.find((one) => one.id === id);
  const isAbove = (rules, x, y) => rules.indexOf(find(rules, x)) < rules.indexOf(find(rules, y));
  let clean = 0;
  await fc.assert(
    fc.property(steps, steps, (own, other) => {
      const sides = [after(own, "mine"), after(other, "theirs")];
      const { text, clashes, ids } = merge(...sides.map(textOf), ancestor);
      expect([parsePolicy(text).ok, ids.length === 0]).toEqual([clashes === 0, clashes === 0]);
      if (clashes === 0) clean++;
      // What a clash does not name must hold whichever way it is settled.
      for (const choice of ["mine", "theirs"]) {
        const result = rulesIn(settled(text, choice)).filter(({ id }) => !ids.includes(id));
        const [mine, theirs] = sides.map((side) => rulesOf(side).filter(({ id }) => !ids.includes(id)));
        for (const [side, opposite] of [
          [mine, theirs],
          [theirs, mine],
        ]) {
          for (const { id } of old) if (!find(side, id)) expect(find(result, id)).toBeUndefined();
          for (const one of side) {
            const [was, now] = [find(old, one.id), find(result, one.id)];
            if (was && !find(opposite, one.id)) expect(one).toEqual(was);
            else
              for (const key of ["match", "effect", "reason", "disabled"]) {
                const isUnchanged = was && JSON.stringify(one[key]) === JSON.stringify(was[key]);
                expect(now[key]).toEqual(isUnchanged ? find(opposite, one.id)[key] : one[key]);
              }
          }
          const order = side.map(({ id }) => id).filter((id) => find(result, id));
          for (const [at, x] of order.entries())
            for (const y of order.slice(at + 1)) {
              const isOverruled = find(old, x) && find(old, y) && isAbove(old, x, y) && isAbove(opposite, y, x);
              expect(isAbove(result, x, y)).toBe(!isOverruled);
            }
        }
      }
    }),
    { seed: 1, numRuns: 300 },
  );
  expect(clean).toBeGreaterThan(150);
}, 180_000);
