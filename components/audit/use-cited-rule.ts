import { useEffect, useState } from "react";
import type { EntryOf } from "@/lib/evidence/entries";
import { canonicalJson, digestOfBytes } from "@/lib/json/canonical";
import { EMPTY_POLICY, type Policy, type Rule } from "@/lib/policy/policy";
import type { Check } from "./checks";
import { fetchOwn, messageOf } from "./fetch-own";

export interface CitedRule {
  check: Check;
  /** Only ever taken from a policy that has the logged digest. */
  rule?: Rule;
}

async function fetchRule(version: string, digest: string, position: number | null): Promise<CitedRule> {
  const path = `/audit/policies/${encodeURIComponent(version)}`;
  const document = version === "0" ? canonicalJson(EMPTY_POLICY) : await (await fetchOwn(path)).text();
  if (digestOfBytes(document) !== digest) {
    const detail = `The stored policy version ${version} does not hash to the digest that the decision cites.`;
    return { check: { status: "failed", detail } };
  }
  return {
    check: { status: "passed", detail: `Policy version ${version} hashes to the digest that the decision cites.` },
    rule: position === null ? undefined : (JSON.parse(document) as Policy).rules[position],
  };
}

/** The rule that made a decision, as it stood then. Undefined until its policy has been fetched and checked. */
export function useCitedRule({ record, rule_index: position }: EntryOf<"decision">): CitedRule | undefined {
  const { policy_version: version, policy_digest: digest } = record;
  const citation = `${version} ${digest} ${position}`;
  const [found, setFound] = useState<CitedRule & { citation: string }>();
  useEffect(() => {
    let isCurrent = true;
    void fetchRule(version, digest, position)
      .catch((error): CitedRule => ({
        check: { status: "failed", detail: `The policy could not be checked. ${messageOf(error)}` },
      }))
      .then((cited) => isCurrent && setFound({ ...cited, citation }));
    return () => void (isCurrent = false);
  }, [version, digest, position, citation]);
  return found?.citation === citation ? found : undefined;
}
