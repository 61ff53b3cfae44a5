import * as fc from "fast-check";
import { ROUNDS, SEED } from "./settings";

/** Checks a property `runs` times for each round. fast-check prints the smallest input that fails. */
export function fuzz(runs, arbitrary, check) {
  const property = fc.asyncProperty(arbitrary, async (input) => void (await check(input)));
  return fc.assert(property, { seed: SEED, numRuns: runs * ROUNDS, includeErrorInReport: true });
}

export const madeOf = (pieces, maxLength) => fc.string({ unit: fc.constantFrom(...pieces), maxLength, size: "max" });

const AWKWARD = [
  ..."\0\t\n\r \"'\\{}[]:,#&*!|>%-+.019é😀\u00a0\u2028\ufeff",
  "__proto__",
  "constructor",
  "null",
  "1e999",
];
const place = fc.noBias(fc.nat());

function edited(samples, inserts, join) {
  const edit = fc.record({ at: place, from: place, drop: fc.nat(3), copy: fc.nat(40), insert: fc.option(inserts) });
  const cut = fc.option(place, { freq: 10 }).map((end) => end === null);
  return fc
    .tuple(fc.constantFrom(...samples), fc.array(edit, { minLength: 1, maxLength: 3 }), cut, place)
    .map(([sample, edits, isCut, end]) => {
      const whole = edits.reduce((text, { at, from, drop, copy, insert }) => {
        [at, from] = [at % (text.length + 1), from % (text.length + 1)];
        return join([text.slice(0, at), insert ?? text.slice(from, from + copy), text.slice(at + drop)]);
      }, sample);
      return isCut ? whole.slice(0, end % (whole.length + 1)) : whole;
    });
}

/** One of the samples with a few pieces dropped, added or repeated, and sometimes cut short. */
export function mutatedText(samples, pieces = []) {
  return edited(samples, fc.constantFrom("", ...pieces, ...AWKWARD), (parts) => parts.join(""));
}

export function mutatedBytes(samples) {
  const extreme = fc.constantFrom(0, 0x7f, 0xff).map((byte) => Buffer.alloc(3, byte));
  return edited(samples, fc.oneof(fc.uint8Array({ maxLength: 3 }), extreme), Buffer.concat);
}

/** One of the samples with some value in it replaced by any JSON. */
export function mutatedJson(samples) {
  const replace = (value, [step, ...path], other) => {
    const keys = step !== undefined && value && typeof value === "object" ? Object.keys(value) : [];
    if (keys.length === 0) return other;
    const key = keys[step % keys.length];
    return Object.assign(structuredClone(value), { [key]: replace(value[key], path, other) });
  };
  const other = fc.oneof(fc.jsonValue({ maxDepth: 2 }), madeOf(AWKWARD, 3));
  return fc
    .tuple(fc.constantFrom(...samples), fc.array(place, { minLength: 1, maxLength: 7, size: "max" }), other)
    .map((parts) => replace(...parts));
}

/** What `read` returns, or undefined if it refuses with an error of that name. Any other error is a fault. */
export async function unlessRefused(name, read) {
  try {
    return await read();
  } catch (error) {
    if (error.name !== name) throw error;
  }
}
