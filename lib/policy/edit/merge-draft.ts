// Merges another text into the draft, and reports what the result lacks.
import type { RuleChange } from "../diff";
import { compareOutlines, type OutlineChanges } from "./compare-outlines";
import { alone } from "./edits";
import { createOutlineReader, mergeSources, resolveClashes, type MergedSource, type ReadOutline } from "./merge";
import { textOf, type Outline, type RuleItem } from "./outline";

/** Rule ids and test names. */
type Selection = { rules: string[]; tests: string[] };

export interface MergeInput {
  /** The published version that `mine` is based on. */
  base: string;
  ancestor: string;
  mine: string;
  theirs: { text: string; name: string };
  /** Whatever the merge would report as `lost` stays as `mine` has it. */
  keepsMine?: boolean;
}

export interface MergeReport extends MergedSource {
  /** How the result differs from `mine`, and what it removes from `theirs`. Clashes are left out. */
  changes: OutlineChanges;
  /** What the result removes from `mine`, and the rules whose unpublished changes in `mine` it overwrites. */
  lost: Selection;
}

/**
 * Returns an ancestor that already has their side's change to each selected item, so that my version counts as the
 * only change. A rule that they moved is left out instead: both sides then add it, and its position clashes.
 */
function rewriteAncestor(old: Outline, other: Outline, selection: Selection): string {
  const [ids, names] = [new Set(selection.rules), new Set(selection.tests)];
  const theirChanges = compareOutlines(old, other).rules.filter(({ id }) => ids.has(id));
  const rules: (RuleItem | undefined)[] = old.rules.items.map(alone);
  const theirIndent = new RegExp(`^ {0,${other.rules.indent}}(?=.)`, "gm");
  for (const { before, after, moved } of theirChanges) {
    const item = after && !moved ? alone(other.rules.items[after.index]!) : undefined;
    const text = item?.text.replace(theirIndent, " ".repeat(old.rules.indent));
    rules[before?.index ?? rules.length] = item && { ...item, gap: "", text: text! };
  }
  const tests = old.tests.items.filter(({ value }) => !names.has(value.name)).map(alone);
  return textOf({
    ...old,
    rules: { ...old.rules, items: rules.filter((item) => item !== undefined) },
    // An emptied list is written as their side writes it, or that difference would clash.
    tests: { ...old.tests, items: tests, empty: other.tests.empty },
    frame: old.frame.map(alone) as Outline["frame"],
  });
}

function isLoss(merged: RuleChange, unpublished: RuleChange | undefined): boolean {
  if (merged.kind === "removed") return true;
  if (!unpublished) return false;
  if (unpublished.kind === "added" || unpublished.kind === "removed") return true;
  return (merged.moved && unpublished.moved) || merged.fields.some((field) => unpublished.fields.includes(field));
}

function mergeOnce(
  { base, ancestor, mine, theirs }: MergeInput,
  readOutline: ReadOutline,
  keep?: Selection,
): MergeReport {
  const [old, own, other] = [ancestor, mine, theirs.text].map(readOutline);
  const origin = keep && old && other ? rewriteAncestor(old, other, keep) : ancestor;
  const merged = mergeSources(origin, mine, theirs, readOutline);
  const result = readOutline(resolveClashes(merged.text, "mine"));
  // If a text has errors, every difference is a clash, and nothing is removed.
  if (!own || !other || !result)
    return { ...merged, changes: { rules: [], removedTests: [] }, lost: { rules: [], tests: [] } };

  const theirResult = readOutline(resolveClashes(merged.text, "theirs")) ?? result;
  const [fromMine, fromTheirs] = [compareOutlines(own, result), compareOutlines(other, theirResult)];
  const listedIds = new Set([...merged.ids, ...fromMine.rules.map(({ id }) => id)]);
  const theirRules = fromTheirs.rules.filter(({ id, kind }) => kind === "removed" && !listedIds.has(id));
  const published = readOutline(base);
  const unpublished = new Map(published && compareOutlines(published, own).rules.map((change) => [change.id, change]));
  return {
    ...merged,
    changes: {
      rules: [...theirRules, ...fromMine.rules],
      removedTests: [...new Set([...fromTheirs.removedTests, ...fromMine.removedTests])],
    },
    lost: {
      rules: fromMine.rules.filter((change) => isLoss(change, unpublished.get(change.id))).map(({ id }) => id),
      tests: fromMine.removedTests,
    },
  };
}

/** Keeping one rule can end a clash, and so expose another loss. A loss that remains after this is still reported. */
const MAX_KEEP_ROUNDS = 3;

export function hasLoss({ lost }: MergeReport): boolean {
  return lost.rules.length + lost.tests.length > 0;
}

export function mergeDraft(input: MergeInput): MergeReport {
  const readOutline = createOutlineReader();
  let report = mergeOnce(input, readOutline);
  let keep: Selection = { rules: [], tests: [] };
  for (let round = 0; input.keepsMine && hasLoss(report) && round < MAX_KEEP_ROUNDS; round++) {
    keep = { rules: keep.rules.concat(report.lost.rules), tests: keep.tests.concat(report.lost.tests) };
    report = mergeOnce(input, readOutline, keep);
  }
  return report;
}
