import { z } from "zod";
import type { BacktestEvent, BacktestResult } from "@/lib/contracts/backtest";
import type { Intention } from "@/lib/contracts/decisions";
import { logFilterSchema } from "@/lib/contracts/log-filter";
import { parseInput, Problem } from "@/lib/contracts/problem";
import type { Entry } from "@/lib/evidence/entries";
import type { DecisionRecord } from "@/lib/evidence/record";
import { parseExactJson } from "@/lib/json/large-integers";
import { Backtest } from "@/lib/policy/backtest";
import { compilePolicy } from "@/lib/policy/compile";
import type { Gate } from "../../gate";
import { attachmentText, decryptAttachments } from "../../log/attachments";
import { scanBatches } from "../../log/scan";
import { searchLog } from "../../log/search";
import type { LogView } from "../../log/view";
import { type Actor, authorize, isAllowed } from "../actor";
import { isTemporaryBlock } from "../decisions/temporary-block";
import { locate, sourceFile } from "../source-file";
import { describeReport } from "./describe-report";

const PROGRESS_MS = 100;

const backtestInput = logFilterSchema
  .pick({ from: true, to: true })
  .extend({ file: sourceFile, withArguments: z.boolean().default(true) })
  .refine(({ from, to }) => !from || !to || Date.parse(from) < Date.parse(to), "The period must end after it begins.");

/** True for a keyed retry that was blocked because its key has a grant. A rule with that `reason_code` is in the record. */
function isAlreadyGranted({ reason_codes: [code], matched_rule_ids }: DecisionRecord): boolean {
  return code === "already_granted" && matched_rule_ids.length === 0;
}

/** The stretch of the log that holds the period's decisions. */
async function rangeOf({ db, head }: LogView, period: { from?: string; to?: string }): Promise<[number, number]> {
  const find = async (order: "oldest" | "newest"): Promise<number | undefined> =>
    (await searchLog(db, { ...period, types: ["decision"] }, { before: head.size, order, limit: 1 }))[0];
  const first = await find("oldest");
  return first === undefined ? [0, 0] : [first, (await find("newest"))! + 1];
}

/**
 * Replays logged decisions against a policy file and the catalog in force, in flat memory. It refuses on its first
 * `next()`, and stops as soon as its consumer does.
 */
export async function* backtestPolicy(
  { log, policyThread }: Gate,
  actor: Actor,
  input: z.input<typeof backtestInput>,
): AsyncGenerator<BacktestEvent> {
  authorize(actor, "log.read");
  const { file, withArguments, ...period } = parseInput(backtestInput, input);
  const read = await policyThread.run("readPolicy", file.text);
  if (!read.ok) throw new Problem("invalid_policy", "The policy cannot be backtested.", locate(file, read.errors));
  const { policy } = read;
  const backtest = new Backtest((await log.configuration()).catalog, compilePolicy(policy));
  const skipped: BacktestResult["skipped"] = { erased: 0, overruled: 0 };
  const earliest = period.from ? new Date(period.from).toISOString() : "";
  const tooLate = period.to && new Date(period.to).toISOString();

  function replay(index: number, entry: Entry, attachment: string | undefined): void {
    if (entry.type !== "decision" || entry.at < earliest || (tooLate && entry.at >= tooLate)) return;
    if (isTemporaryBlock(entry.record) || isAlreadyGranted(entry.record)) skipped.overruled++;
    else if (!attachment) skipped.erased++;
    else {
      const { agent, capability, args, context } = parseExactJson(
        attachmentText(index, entry, attachment),
      ) as unknown as Intention;
      const logged = { decision: entry.record.decision, requirement: entry.approval?.requirement };
      backtest.add({ agent, capability, args, context }, logged, index);
    }
  }

  const view = await log.view();
  const [from, to] = await rangeOf(view, period);
  const total = to - from;
  yield { done: 0, total };
  let reportedAt = performance.now();
  const { pace } = log;
  for await (const { firstIndex, lines, attachments } of scanBatches(view.db, { from, to, attachments: true, pace })) {
    const texts = decryptAttachments(view.keys, firstIndex, attachments);
    for (let at = 0; at < lines.length; at++) {
      replay(firstIndex + at, JSON.parse(lines[at]!) as Entry, texts[at]);
      if (pace.isDue) await pace.giveWay();
    }
    if (performance.now() - reportedAt < PROGRESS_MS) continue;
    reportedAt = performance.now();
    yield { done: Math.min(total, firstIndex + lines.length - from), total };
  }
  const showsArguments = withArguments && isAllowed(actor, "intentions.read");
  const report = await describeReport(view, backtest.report(), policy, showsArguments);
  yield { done: total, total, report: { ...report, skipped } };
}
