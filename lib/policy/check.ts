import { analyse, type Finding } from "./analysis/analyse";
import type { Catalog } from "./catalog";
import { compilePolicy, type CompiledPolicy } from "./compile";
import { judge } from "./judge";
import type { ParsedPolicy } from "./parse";
import type { PolicyTest, Verdict } from "./policy";
import { quoted } from "./text";

export type TestResult = { testIndex: number; name: string; passed: boolean; verdict: Verdict; message: string };

export function runTests(catalog: Catalog | null, policy: CompiledPolicy, tests: readonly PolicyTest[]): TestResult[] {
  return tests.map(({ name, subject, expect, rule }, testIndex) => {
    const verdict = judge(catalog, policy, subject);
    const passed = verdict.decision === expect && (rule === undefined || rule === verdict.rule?.id);
    const got = `${verdict.decision}${verdict.rule ? ` by ${verdict.rule.id}` : ""} (${verdict.reasonCodes.join()})`;
    const message = `The test ${quoted(name)} ${passed ? "gets" : `expects ${expect}${rule ? ` by ${rule}` : ""} but gets`} ${got}.`;
    return { testIndex, name, passed, verdict, message };
  });
}

export interface PolicyCheck {
  /** `refused` for errors and failing tests, which no acceptance overrides. */
  status: "ready" | "needs_acceptance" | "refused";
  findings: Finding[];
  tests: TestResult[];
  /** What stands in the way, each with its line. */
  obstacles: string[];
}

/** Whether a policy may be published. `agents` are the names of all agents, if they are known. */
export function checkPolicy(catalog: Catalog | null, parsed: ParsedPolicy, agents?: readonly string[]): PolicyCheck {
  const policy = compilePolicy(parsed.policy);
  const findings = analyse(catalog, policy, agents);
  const tests = runTests(catalog, policy, parsed.tests);
  const located = ({ ruleIndex, code, message }: Finding): string =>
    `line ${parsed.rulePositions[ruleIndex]?.line}: ${code}: ${message}`;
  const errors = [
    ...findings.filter(({ severity }) => severity === "error").map(located),
    ...tests
      .filter(({ passed }) => !passed)
      .map(({ testIndex, message }) => `line ${parsed.testPositions[testIndex]?.line}: ${message}`),
  ];
  const doubts = findings.filter(({ needsAcceptance }) => needsAcceptance).map(located);
  const status = errors.length > 0 ? "refused" : doubts.length > 0 ? "needs_acceptance" : "ready";
  return { status, findings, tests, obstacles: [...errors, ...doubts] };
}
