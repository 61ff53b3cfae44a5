import type { Requirement } from "@/lib/approval/requirement";
import type { Outcome } from "@/lib/contracts/outcome";
import type { JsonObject } from "@/lib/json/value";
import type { OperatorName } from "./operators";

// The normal form below is digested and stored for good. It is itself a valid policy file. A field at its default
// is left out, so that a field added later changes no existing digest.

export type Condition = {
  op: OperatorName;
  /** Always text: bounds are exact decimals, and no reader can round them. */
  value?: string | string[];
  not?: true;
  each?: "all" | "any";
  /** `false` is kept: it records that the author thought about the missing argument. */
  or_absent?: boolean;
};

/** By path. Neither the map nor any of its lists is empty. */
export type Conditions = Record<string, Condition[]>;

export type Match = { capability: string; agent?: string; args?: Conditions; context?: Conditions };

export type Rule = {
  id: string;
  match: Match;
  effect: Outcome;
  reason?: string;
  reason_code?: string;
  /** Set, in full, exactly when the effect is `require_approval`. */
  approval?: Requirement;
  disabled?: true;
};

export type Policy = { rules: Rule[] };

export const EMPTY_POLICY: Policy = { rules: [] };

export const CONTEXT_KEYS = ["purpose", "resource", "data_boundary", "environment"] as const;

/** All that rules may see of an intention. The rationale is not part of it. */
export type Subject = {
  agent: string;
  capability: string;
  args: JsonObject;
  context?: Record<string, string | undefined>;
  /** Set only by `evaluatePathReadings`: symbolic links with their real paths, as path keys, longest link first. */
  links?: [link: string, target: string][];
};

export interface Verdict {
  readonly decision: Outcome;
  readonly ruleIndex: number | null;
  readonly rule: Rule | null;
  /** Shared between verdicts: copy it before changing it. */
  readonly reasonCodes: string[];
  readonly reason: string;
  /** The first few rules that might or might not match. `reason` includes each `message`. */
  readonly unevaluable?: { ruleIndex: number; message: string }[];
  /** The subject with resolved paths, if the verdict is on that and not on the paths as written. */
  readonly reading?: Subject;
}

/** The reason code of an approval that is required although a test was unevaluable. */
export const UNEVALUABLE_TEST = "unevaluable_test";

/** A case saved under `tests:`. Tests decide nothing, so they are no part of the policy or its digest. */
export type PolicyTest = { name: string; subject: Subject; expect: Outcome; rule?: string };

/** The agent's name in a test or an offline evaluation that gives none. */
export const DEFAULT_AGENT = "agent";
