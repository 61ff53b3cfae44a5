// Short forms of arguments, for lists. They help to tell requests apart; only the review page is fit to approve from.
import type { Difference } from "@/lib/contracts/approvals";
import { canonicalJson } from "@/lib/json/canonical";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { maskSecrets } from "./secrets";

const VALUE_LENGTH = 80;
const PREVIEW_LENGTH = 200;
const MAX_DIFFERENCES = 20;

function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}

/** Strings are not escaped, so that the page can mark what is in them. */
function shorten(value: Json, length = VALUE_LENGTH): string {
  return typeof value === "string" ? `"${cut(value, length)}"` : cut(canonicalJson(value), length);
}

const namesIn = (...objects: JsonObject[]): string[] => [...new Set(objects.flatMap(Object.keys))].sort();

/** The arguments on one line, with secrets masked. An ellipsis stands wherever something is left out. */
export function previewOf(args: JsonObject): string {
  const { value } = maskSecrets(args);
  const members = namesIn(value)
    .slice(0, PREVIEW_LENGTH)
    .map((name) => `${cut(name, VALUE_LENGTH)}: ${shorten(value[name]!)}`);
  return cut(members.join(", "), PREVIEW_LENGTH);
}

/** Drops most of a long common beginning, so that the place where two texts part is in sight. */
function fromParting(before: string, after: string): [string, string] {
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const start = same - VALUE_LENGTH / 2;
  return start > 0
    ? [`…${before.slice(start).toWellFormed()}`, `…${after.slice(start).toWellFormed()}`]
    : [before, after];
}

type Side = [real: Json | undefined, masked: Json | undefined];

function* differences(path: string, before: Side, after: Side): Generator<Difference> {
  if (isJsonObject(before[0]) && isJsonObject(after[0])) {
    for (const name of namesIn(before[0], after[0])) {
      const member = (side: Side): Side =>
        side.map((of) => (Object.hasOwn(of as JsonObject, name) ? (of as JsonObject)[name] : undefined)) as Side;
      yield* differences(path ? `${path}.${name}` : name, member(before), member(after));
    }
  } else if (
    before[0] === undefined ||
    after[0] === undefined ||
    canonicalJson(before[0]) !== canonicalJson(after[0])
  ) {
    const [was, is] =
      typeof before[1] === "string" && typeof after[1] === "string"
        ? fromParting(before[1], after[1])
        : [before[1], after[1]];
    const shown = (value: Json | undefined): string | null =>
      value === undefined ? null : shorten(value, PREVIEW_LENGTH);
    yield { path: cut(path, PREVIEW_LENGTH), before: shown(was), after: shown(is) };
  }
}

/** The real values are compared and the masked ones shown, so a changed secret is reported without being told. */
export function differencesBetween(before: JsonObject, after: JsonObject): { listed: Difference[]; hasMore: boolean } {
  const listed: Difference[] = [];
  for (const difference of differences("", [before, maskSecrets(before).value], [after, maskSecrets(after).value])) {
    if (listed.length === MAX_DIFFERENCES) return { listed, hasMore: true };
    listed.push(difference);
  }
  return { listed, hasMore: false };
}
