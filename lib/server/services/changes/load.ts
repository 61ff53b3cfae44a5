import type { ChangeSummary } from "@/lib/contracts/changes";
import { Problem } from "@/lib/contracts/problem";
import { bareName } from "@/lib/evidence/actor";
import type { EntryOf } from "@/lib/evidence/entries";
import { requestOf } from "../../ids";
import type { ProvedEntry } from "../../log/entries";
import { integrityFailure, type LogView } from "../../log/view";
import { findStaleness, type Proposal } from "./staleness";
import { proveTyped, readLoggedAccounts } from "./standing";

export interface LoadedChange {
  proposal: Proposal;
  closing: ProvedEntry<EntryOf<"change_closed">> | undefined;
  summary: ChangeSummary;
}

/** The index of the last publish or import. Inside `reconfigure` the head's seal vouches for it. */
export async function rulesChangedAt({ db }: Pick<LogView, "db">): Promise<{ policy: number; catalog: number }> {
  const policy = await db.policyVersion.findFirst({ select: { logIndex: true }, orderBy: { version: "desc" } });
  const catalog = await db.catalogNamespace.aggregate({ _max: { logIndex: true } });
  return { policy: Number(policy?.logIndex ?? 0), catalog: Number(catalog._max.logIndex ?? 0) };
}

/** The changes proposed at these indexes. Their states are replayed from proved entries; no column holds one. */
export async function loadChanges(view: LogView, indexes: readonly number[]): Promise<LoadedChange[]> {
  const proposals = await proveTyped(view, ["change_proposed"], indexes);
  if (proposals.length === 0) return [];
  const requests = proposals.map(({ entry }) => entry.change_id.slice(-32));
  const rows = await view.db.logEntry.findMany({ where: { request: { in: requests }, type: "change_closed" } });
  const closed = await proveTyped(
    view,
    ["change_closed"],
    rows.map(({ index }) => Number(index)),
  );
  const closings = new Map(closed.map((closing) => [closing.entry.change_id, closing]));
  const accounts = closings.size < proposals.length ? await readLoggedAccounts(view) : new Map();
  const changedAt = await rulesChangedAt(view);

  const changes: LoadedChange[] = [];
  for (const proposal of proposals) {
    const { index, entry } = proposal;
    const closing = closings.get(entry.change_id);
    const staleBecause = closing ? null : await findStaleness(view, proposal, accounts, changedAt);
    const summary: ChangeSummary = {
      id: entry.change_id,
      logIndex: index,
      kind: entry.kind,
      email: entry.email ?? null,
      digest: entry.subject_digest,
      proposer: bareName(entry.actor),
      proposedAt: entry.at,
      state: closing?.entry.verdict ?? (staleBecause ? "stale" : "waiting"),
      staleBecause,
      closing: closing ? { by: bareName(closing.entry.actor), at: closing.entry.at, logIndex: closing.index } : null,
    };
    changes.push({ proposal, closing, summary });
  }
  return changes;
}

export async function loadChange(view: LogView, id: string): Promise<LoadedChange> {
  const request = requestOf(id, "chg");
  const row = request && (await view.db.logEntry.findFirst({ where: { request, type: "change_proposed" } }));
  if (!row) throw new Problem("not_found", "There is no such change.");
  const [change] = await loadChanges(view, [Number(row.index)]);
  if (change?.summary.id !== id) throw integrityFailure(`the search row of change ${id} leads to another change.`);
  return change;
}
