import { z } from "zod";
import type { Version, VersionSummary } from "@/lib/contracts/policy-versions";
import { parseInput, Problem } from "@/lib/contracts/problem";
import type { EntryOf } from "@/lib/evidence/entries";
import { digestOfBytes, digestOfJson } from "@/lib/json/canonical";
import { EMPTY_POLICY, type Policy } from "@/lib/policy/policy";
import type { Gate } from "../../gate";
import { readAttachments } from "../../log/attachments";
import { integrityFailure, type LogView } from "../../log/view";
import { type Actor, authorize } from "../actor";
import { raisingAlarm } from "../alarms/raise";
import { proveTyped } from "../changes/standing";

/** The file of version 0. */
export const EMPTY_SOURCE = "rules: []\n";

const PAGE = 50;
const versionNumber = z.int32().nonnegative().optional();

async function proveVersions(
  view: LogView,
  rows: { version: number; logIndex: bigint }[],
): Promise<{ summary: VersionSummary; entry: EntryOf<"policy_published"> }[]> {
  const indexes = rows.map(({ logIndex }) => Number(logIndex));
  const proved = await proveTyped(view, ["policy_published"], indexes);
  const attachments = await readAttachments(view, proved);
  return proved.map(({ index, entry }, at) => {
    const { version, change_id, approved_by } = entry;
    if (version !== rows[at]!.version)
      throw integrityFailure(`policy version ${rows[at]!.version} was never published.`);
    const summary = {
      version,
      digest: entry.policy_digest,
      ruleCount: entry.rule_count,
      author: entry.actor,
      publishedAt: entry.at,
      logIndex: index,
      note: attachments[at] ? String(attachments[at].fields.note) : null,
      approval: change_id && approved_by ? { changeId: change_id, by: approved_by } : null,
      restores: entry.restores ?? null,
    };
    return { summary, entry };
  });
}

export async function loadVersion(view: LogView, version: number): Promise<Version> {
  if (version === 0) {
    const facts = { author: "system", publishedAt: view.now, logIndex: 0, note: null, approval: null, restores: null };
    const empty = { source: EMPTY_SOURCE, policy: EMPTY_POLICY, digest: digestOfJson(EMPTY_POLICY), ruleCount: 0 };
    return { version, ...facts, ...empty };
  }
  const row = await view.db.policyVersion.findUnique({ where: { version } });
  if (!row) throw new Problem("not_found", `There is no policy version ${version}.`);
  const { summary, entry } = (await proveVersions(view, [row]))[0]!;
  if (digestOfBytes(row.document) !== entry.policy_digest || digestOfBytes(row.source) !== entry.source_digest) {
    throw integrityFailure(`policy version ${version} was edited in the database.`);
  }
  return { ...summary, source: row.source, policy: JSON.parse(row.document) as Policy };
}

export async function liveVersion({ log }: Gate, actor: Actor): Promise<number> {
  authorize(actor, "policy.read");
  return (await log.configuration()).policy.version;
}

/** A version's file and rules, checked against the log. By default the live one; 0 is the empty policy. */
export async function readVersion(gate: Gate, actor: Actor, input: { version?: number } = {}): Promise<Version> {
  authorize(actor, "policy.read");
  const version = parseInput(versionNumber, input.version) ?? (await liveVersion(gate, actor));
  return raisingAlarm(gate, `policy:${version}`, () => gate.log.read((view) => loadVersion(view, version)));
}

/** Newest first. `next` is the `before` of the next page. */
export async function listVersions(
  gate: Gate,
  actor: Actor,
  input: { before?: number } = {},
): Promise<{ versions: VersionSummary[]; live: number; next: number | null }> {
  const live = await liveVersion(gate, actor);
  const before = parseInput(versionNumber, input.before) ?? live + 1;
  const proved = await raisingAlarm(gate, "policy:versions", () =>
    gate.log.read(async (view) => {
      const where = { version: { lt: before } };
      const select = { version: true, logIndex: true };
      const rows = await view.db.policyVersion.findMany({ where, select, orderBy: { version: "desc" }, take: PAGE });
      return proveVersions(view, rows);
    }),
  );
  const versions = proved.map(({ summary }) => summary);
  const oldest = versions.at(-1)?.version ?? 1;
  return { versions, live, next: oldest > 1 ? oldest : null };
}
