import { SCOPE_SAMPLES } from "../address";
import { stepDecimal } from "../decimal";
import { NOT_AN_OBJECT, type Found } from "../field";
import { globSample } from "../glob";
import { OPERATORS } from "../operators";
import { foldText, isAscii } from "../unicode";
import { isName, type Probe } from "./probes";

/** A value to try. A `generic` one stands for many, on which only exact probes are known to agree. */
export type Candidate = { found: Found; generic: boolean };

const ZERO_WIDTH_SPACE = "\u200b";

export function isExact({ field, condition }: Probe): boolean {
  return OPERATORS[condition.op].kind !== "opaque" && !condition.each && !field.scoped;
}

/**
 * Values for one slot, the most natural first. Whatever a request holds there, one of them is either that value or
 * a generic one that every exact probe treats alike: absent, each listed text, a look-alike of it, any other text, each bound and the
 * gaps around it, and anything that is no scalar.
 */
export function candidatesFor(probes: readonly Probe[], required: boolean): Candidate[] {
  const operands = (kind: string): string[] =>
    probes.flatMap(({ condition, field }) =>
      OPERATORS[condition.op].kind === kind && !field.scoped ? (condition.value ?? []) : [],
    );
  const texts = new Set(operands("text").flatMap((text) => [text, foldText(text)]));
  const unlisted = (text: string, padding: string): string =>
    texts.has(text) ? unlisted(text + padding, padding) : text;
  const bounds = operands("order");
  const around = (bound: string, places: number): string[] => [
    stepDecimal(bound, places, 1),
    stepDecimal(bound, places, -1),
    bound,
  ];
  const placesOf = (bound: string): number => bound.split(".")[1]?.length ?? 0;
  const finest = bounds.reduce((most, bound) => Math.max(most, placesOf(bound)), 0) + 1;
  const numbers = bounds
    .flatMap((bound) => around(bound, finest))
    .map((one) => unlisted(one.includes(".") ? one : `${one}.0`, "0"));

  const globs = probes.flatMap(({ condition: { op, value, not } }) => (op === "glob" && !not ? String(value) : []));
  const scalars = [
    ...bounds
      .flatMap((bound) => around(bound, placesOf(bound)))
      .map(Number)
      .filter(Number.isFinite),
    ...texts,
    // Such as 1e+21, which is numeric as a number but not as text.
    ...[...texts].filter((text) => text.includes("e") && String(Number(text)) === text).map(Number),
    ...(globs.length > 1 ? [globSample(globs.slice(0, 2)) ?? "x"] : []),
    ...probes.flatMap(({ condition: { op, value } }) => OPERATORS[op].samples?.(value).slice(0, 30) ?? []),
    ...(probes.some(({ field }) => field.scoped) ? Object.values(SCOPE_SAMPLES) : []),
  ].filter((one) => one !== null);
  const others = [unlisted("other", "x"), ...numbers];
  const lists = probes.some(({ condition }) => condition.each) ? [...scalars, ...others].map((one) => [one]) : [];
  const concrete = (found: Found): Candidate => ({ found, generic: false });
  const generic = (found: Found): Candidate => ({ found, generic: true });
  const [first] = probes;
  return [
    // Non-ASCII text stands for all of its Unicode forms.
    ...[...new Set(scalars), ...lists].map((found) => ({
      found,
      generic: typeof found === "string" && !isAscii(found),
    })),
    ...others.map(generic),
    ...(required ? [] : [concrete(undefined)]),
    ...(first && !isName(first) && first.field.source === "args" ? [generic({})] : []),
    ...(first && first.field.keys.length > 1 ? [concrete(NOT_AN_OBJECT)] : []),
    ...(first && !isName(first) ? [...texts].map((text) => generic(unlisted(text, ZERO_WIDTH_SPACE))) : []),
  ];
}

/** True only if `wide` is true wherever `narrow` is true. */
export function follows(wide: Probe, narrow: Probe): boolean {
  const [a, b] = [wide.condition, narrow.condition];
  if (wide.field.scoped !== narrow.field.scoped || a.op !== b.op || a.not !== b.not || a.each !== b.each) return false;
  if (b.or_absent && !a.or_absent) return false;
  const [outer, inner] = a.not ? [b.value, a.value] : [a.value, b.value];
  return JSON.stringify(outer) === JSON.stringify(inner) || OPERATORS[a.op].includes?.(outer, inner) === true;
}

export function bySlot(probes: readonly Probe[]): Map<string, Probe[]> {
  const slots = new Map<string, Probe[]>();
  for (const probe of probes) if (!slots.get(probe.slot)?.push(probe)) slots.set(probe.slot, [probe]);
  return slots;
}
