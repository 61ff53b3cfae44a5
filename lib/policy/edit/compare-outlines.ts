import { diffRules, type RuleChange } from "../diff";
import { rulesOf, testsOf, type Outline } from "./outline";

export interface OutlineChanges {
  /** Removed rules come first. */
  rules: RuleChange[];
  /** The names of the saved tests that only the first text has. */
  removedTests: string[];
}

export function compareOutlines(before: Outline, after: Outline): OutlineChanges {
  const keptTests = new Set(testsOf(after).map(({ name }) => name));
  return {
    rules: diffRules({ rules: rulesOf(before) }, { rules: rulesOf(after) }),
    removedTests: testsOf(before).flatMap(({ name }) => (keptTests.has(name) ? [] : name)),
  };
}
