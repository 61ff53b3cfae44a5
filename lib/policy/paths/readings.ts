import { MAX_PATH_LINKS, MAX_PATH_READINGS, PATH_READINGS_ARGUMENT } from "@/lib/contracts/path-readings";
import { isJsonObject, type Json } from "@/lib/json/value";
import type { Subject, Verdict } from "../policy";
import { directionOf } from "../strictness";
import { getPathKeys, type PathKey, type PathLinks } from "./compare";

const MAX_LINK_LENGTH = 4096;

function createBlock(code: string, reason: string): Verdict {
  return { decision: "block", ruleIndex: null, rule: null, reasonCodes: [code], reason };
}

const MALFORMED = createBlock(
  "invalid_arguments",
  `The argument "${PATH_READINGS_ARGUMENT}" must hold "readings", a list of at most ${MAX_PATH_READINGS} objects, and "links", a map of at most ${MAX_PATH_LINKS} absolute paths.`,
);
const CONFLICTING = createBlock(
  "condition_error",
  "The names of a path need different approvals, and none of them is at least as strict as the others. Use the file's real path.",
);

function parseLinks(links: Json | undefined): PathLinks | undefined {
  if (!isJsonObject(links) || Object.keys(links).length > MAX_PATH_LINKS) return undefined;
  const parsed: [PathKey, PathKey][] = [];
  for (const entry of Object.entries(links)) {
    const [link, target] = entry.map((path) =>
      typeof path === "string" && path.length <= MAX_LINK_LENGTH ? getPathKeys(path)[0] : undefined,
    );
    if (!link || target === undefined) return undefined;
    parsed.push([link, target]);
  }
  return parsed.sort(([left], [right]) => right.length - left.length);
}

/**
 * Returns the strictest verdict on `subject` and on each reading of its paths that a hook attached. `subject` itself
 * is evaluated without the links, so whoever supplies readings can only make the verdict stricter.
 */
export function evaluatePathReadings(subject: Subject, evaluate: (subject: Subject) => Verdict): Verdict {
  const attached = subject.args[PATH_READINGS_ARGUMENT];
  if (attached === undefined) return evaluate(subject);
  if (!isJsonObject(attached)) return MALFORMED;
  const { readings } = attached;
  const links = parseLinks(attached.links);
  if (!links || !Array.isArray(readings) || readings.length > MAX_PATH_READINGS || !readings.every(isJsonObject)) {
    return MALFORMED;
  }
  const verdicts = [evaluate(subject)];
  for (const paths of readings) {
    const reading = { ...subject, args: { ...subject.args, ...paths }, links };
    const verdict = evaluate(reading);
    const reason = `${verdict.reason} This applies to a resolved path in "${PATH_READINGS_ARGUMENT}".`;
    verdicts.push({ ...verdict, reason, reading });
  }
  return verdicts.find((verdict) => verdicts.every((other) => directionOf(other, verdict) !== "looser")) ?? CONFLICTING;
}
