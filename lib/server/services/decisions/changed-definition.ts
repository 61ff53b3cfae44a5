import type { DecisionRequest } from "@/lib/contracts/decisions";
import type { Catalog } from "@/lib/policy/catalog";
import type { Verdict } from "@/lib/policy/policy";

const CHANGED: Verdict = {
  decision: "block",
  ruleIndex: null,
  rule: null,
  reasonCodes: ["definition_changed"],
  reason: "This tool's description or schema has changed. An admin must accept the change on the Catalog page.",
};

/** A block if the caller's tool is no longer the one that an admin accepted. */
export function changedDefinition(catalog: Catalog, request: DecisionRequest): Verdict | undefined {
  const pinned = request.definition_digest && catalog.get(request.capability)?.capability.definition_digest;
  return pinned && pinned !== request.definition_digest ? CHANGED : undefined;
}
