import type { BacktestExample, BacktestResult } from "@/lib/contracts/backtest";
import type { Intention } from "@/lib/contracts/decisions";
import { canonicalJson } from "@/lib/json/canonical";
import type { BacktestGroup, BacktestReport } from "@/lib/policy/backtest";
import type { Policy } from "@/lib/policy/policy";
import { readAttachments } from "../../log/attachments";
import type { LogView } from "../../log/view";
import { proveTyped } from "../changes/standing";

const MAX_GROUPS = 100;
const MAX_ARGUMENTS_LENGTH = 300;

function excerpt({ args }: Intention): string {
  const text = canonicalJson(args);
  return text.length > MAX_ARGUMENTS_LENGTH ? `${text.slice(0, MAX_ARGUMENTS_LENGTH).toWellFormed()}…` : text;
}

async function examplesOf(view: LogView, group: BacktestGroup, showsArguments: boolean): Promise<BacktestExample[]> {
  const indexes = group.examples.map(({ logIndex }) => logIndex!);
  const proved = await proveTyped(view, ["decision"], indexes);
  const attachments = showsArguments ? await readAttachments(view, proved) : [];
  return proved.map(({ index, entry }, at) => {
    const intention = attachments[at]?.fields.intention as Intention | undefined;
    return { ...group.examples[at]!, logIndex: index, at: entry.at, args: intention && excerpt(intention) };
  });
}

/** Adds what people need to read a report: totals by transition, rule ids, and examples proved from the log. */
export async function describeReport(
  view: LogView,
  { groups: all, ...counts }: BacktestReport,
  policy: Policy,
  showsArguments: boolean,
): Promise<Omit<BacktestResult, "skipped">> {
  const transitions = new Map<string, BacktestResult["transitions"][number]>();
  for (const { direction, from, to, count } of all) {
    const key = `${direction} ${from} ${to}`;
    transitions.set(key, { direction, from, to, count: count + (transitions.get(key)?.count ?? 0) });
  }
  const groups = [];
  for (const group of all.slice(0, MAX_GROUPS)) {
    const ruleId = group.ruleIndex === null ? null : policy.rules[group.ruleIndex]!.id;
    groups.push({ ...group, ruleId, examples: await examplesOf(view, group, showsArguments) });
  }
  return { ...counts, transitions: [...transitions.values()], groups, groupCount: all.length };
}
