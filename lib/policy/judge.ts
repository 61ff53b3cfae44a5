import type { Json } from "@/lib/json/value";
import type { Catalog } from "./catalog";
import type { CompiledPolicy } from "./compile";
import { SCOPE_SUFFIX } from "./field";
import type { Subject, Verdict } from "./policy";
import { quoted } from "./text";

export type { Verdict };

/** Validates, then evaluates. Without a catalog, any capability is taken as known. */
export function judge(catalog: Catalog | null, policy: CompiledPolicy, subject: Subject): Verdict {
  return validate(catalog, subject) ?? policy.evaluate(subject);
}

/** The verdict on a subject that must not reach the rules, or undefined. */
export function validate(catalog: Catalog | null, { capability, args }: Subject): Verdict | undefined {
  const entry = catalog?.get(capability);
  if (catalog && !entry)
    return refusal("unknown_capability", `The capability ${quoted(capability)} is not in the catalog.`);
  const derived = derivedKeyIn(args);
  const fault =
    derived === undefined
      ? entry?.check(args)
      : `The argument ${quoted(derived)} cannot be supplied: names ending in ${SCOPE_SUFFIX} are derived from addresses.`;
  return fault === undefined ? undefined : refusal("invalid_arguments", fault);
}

function refusal(code: string, reason: string): Verdict {
  return { decision: "block", ruleIndex: null, rule: null, reasonCodes: [code], reason };
}

function derivedKeyIn(value: Json | undefined): string | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  let found: string | undefined;
  if (Array.isArray(value)) {
    for (const item of value) if ((found = derivedKeyIn(item))) break;
  } else {
    for (const key in value) if ((found = key.endsWith(SCOPE_SUFFIX) ? key : derivedKeyIn(value[key]))) break;
  }
  return found;
}
