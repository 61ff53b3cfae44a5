// The work that grows with the policy. It runs in a worker, so that typing and scrolling never wait for it.
import { impactOf } from "@/lib/policy/analysis/impact";
import { indexCatalog, type Namespace } from "@/lib/policy/catalog";
import { checkPolicy, type PolicyCheck } from "@/lib/policy/check";
import { compilePolicy } from "@/lib/policy/compile";
import { coverage } from "@/lib/policy/coverage";
import { diffRules, type RuleChange } from "@/lib/policy/diff";
import { compareOutlines, type OutlineChanges } from "@/lib/policy/edit/compare-outlines";
import { mergeDraft } from "@/lib/policy/edit/merge-draft";
import { outlineOf, type Outline, type Outlined } from "@/lib/policy/edit/outline";
import { explain } from "@/lib/policy/explain";
import type { ParsedPolicy } from "@/lib/policy/parse";
import type { Policy, Subject } from "@/lib/policy/policy";
import type { Refusal } from "@/lib/policy/source/read";
import { realCatalog } from "./real-catalog";

type Namespaces = readonly Namespace[];

/** `ruleIds` let a finding follow its rule while the next check is under way. */
export type Check = PolicyCheck & { ruleIds: string[]; ruleLines: number[]; testLines: number[] };

let last: { text: string; outlined: Outlined } | undefined;

function outlined(text: string): Outlined {
  if (last?.text !== text) last = { text, outlined: outlineOf(text) };
  return last.outlined;
}

type Contents = Pick<ParsedPolicy, "policy" | "tests">;

function unplaced(contents: Contents): { ok: true; parsed: ParsedPolicy } {
  return { ok: true, parsed: { ok: true, ...contents, rulePositions: [], testPositions: [] } };
}

export const TASKS = {
  read({ text }: { text: string }): { ok: true; outline: Outline } | Refusal {
    const read = outlined(text);
    return read.ok ? { ok: true, outline: read.outline } : read;
  },

  /** Takes a file's text, or its rules and tests if they are known and no lines are wanted. */
  async check(input: {
    file: string | Contents;
    namespaces: Namespaces;
    agents: readonly string[];
  }): Promise<Check | null> {
    const { file, namespaces, agents } = input;
    const read = typeof file === "string" ? outlined(file) : unplaced(file);
    if (!read.ok) return null;
    const { policy, tests, rulePositions, testPositions } = read.parsed;
    const catalog = await realCatalog(
      namespaces,
      tests.map(({ subject }) => subject),
    );
    return {
      ...checkPolicy(catalog, read.parsed, agents),
      ruleIds: policy.rules.map(({ id }) => id),
      ruleLines: rulePositions.map(({ line }) => line),
      testLines: testPositions.map(({ line }) => line),
    };
  },

  async explain(input: {
    policy: Policy;
    namespaces: Namespaces;
    subject: Subject;
  }): Promise<ReturnType<typeof explain>> {
    const { policy, namespaces, subject } = input;
    return explain(await realCatalog(namespaces, [subject]), compilePolicy(policy), subject);
  },

  compare(input: {
    before: Policy;
    after: Policy;
    namespaces: Namespaces;
  }): ReturnType<typeof impactOf> & { changes: RuleChange[] } {
    const { before, after, namespaces } = input;
    const impact = impactOf(indexCatalog(namespaces), compilePolicy(before), compilePolicy(after));
    return { ...impact, changes: diffRules(before, after) };
  },

  unruled({ policy, namespaces }: { policy: Policy; namespaces: Namespaces }): string[] {
    return coverage(indexCatalog(namespaces), compilePolicy(policy))
      .filter(({ ruleIndexes }) => ruleIndexes.length === 0)
      .map(({ capability }) => capability)
      .sort();
  },

  /** Null if either text has errors. */
  compareTexts(texts: { before: string; after: string }): OutlineChanges | null {
    const [before, after] = [outlined(texts.before), outlined(texts.after)];
    return before.ok && after.ok ? compareOutlines(before.outline, after.outline) : null;
  },

  merge: mergeDraft,
};

export type TaskName = keyof typeof TASKS;
export type TaskInput<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type TaskOutput<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;
