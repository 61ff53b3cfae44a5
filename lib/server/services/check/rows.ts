import type { Approval } from "@/lib/approval/machine";
import type { EntryOf } from "@/lib/evidence/entries";
import type { Gate } from "../../gate";
import { readSealedRows } from "../../log/configuration";
import type { LogView } from "../../log/view";
import { loadApproval } from "../approvals/load";
import { differingColumn, queueRow } from "../approvals/queue-row";
import { readPayload } from "../changes/payload";
import type { Indexed } from "./batch";
import type { Faults } from "./faults";

type Decision = Indexed<EntryOf<"decision">>;

/** Holds the approval, consumption and policy tables against the log. It remembers only the open approvals. */
export class RowCheck {
  readonly #open = new Map<string, Decision>();
  readonly #policyVersions: number[] = [];
  #closed: { approval: Approval; decision: Decision; index: number }[] = [];

  constructor(
    private readonly view: LogView,
    private readonly faults: Faults,
  ) {}

  opened(id: string, decision: Decision): void {
    this.#open.set(id, decision);
  }

  /** `index` is the entry that closed it. From there on its rows never change, so they can be read at any time. */
  closed(approval: Approval, index: number): void {
    this.#closed.push({ approval, decision: this.#open.get(approval.id)!, index });
    this.#open.delete(approval.id);
  }

  async checkPage(entries: readonly Indexed[]): Promise<void> {
    if (entries.length === 0) return;
    await this.#checkClosed();
    const first = entries[0]!.index;
    const where = { logIndex: { gte: first, lte: entries.at(-1)!.index } };
    for (const { id, logIndex } of await this.view.db.approval.findMany({
      where,
      select: { id: true, logIndex: true },
    })) {
      const { index, entry } = entries[Number(logIndex) - first]!;
      if (entry.type === "decision" && entry.approval?.id === id) continue;
      this.faults.add("approval_row_mismatch", index, `An approval's row cites entry ${index}, which did not open it.`);
    }
    for (const { index, entry } of entries) {
      if (entry.type === "policy_published") await this.#checkPolicy(index, entry);
      if (entry.type !== "change_proposed") continue;
      await readPayload(this.view, entry).catch((error: unknown) =>
        this.faults.addError("policy_row_mismatch", index, error),
      );
    }
  }

  /** What can still change is compared with the log as it is now, in short snapshots. `size` is where the scan ended. */
  async finish({ log }: Gate, size: number): Promise<void> {
    for (const [id, { index }] of this.#open) {
      await log
        .read(async (view) => {
          const { approval } = await loadApproval(view, id);
          const isUsed = (await view.db.consumption.count({ where: { approvalId: id } })) > 0;
          if (isUsed !== (approval.state === "consumed")) this.#blameConsumption(id, index);
        })
        .catch((error: unknown) => this.faults.addError("approval_row_mismatch", index, error));
    }
    await log.read((view) => this.#checkStrays(view, size));
    await log
      .read((view) => readSealedRows(view.db, view.head))
      .catch((error: unknown) => this.faults.addError("policy_row_mismatch", null, error));
  }

  async #checkClosed(): Promise<void> {
    const closed = this.#closed;
    if (closed.length === 0) return;
    this.#closed = [];
    const ids = { in: closed.map(({ approval }) => approval.id) };
    const rows = new Map((await this.view.db.approval.findMany({ where: { id: ids } })).map((row) => [row.id, row]));
    const consumptions = await this.view.db.consumption.findMany({ where: { approvalId: ids } });
    const usedAt = new Map(consumptions.map(({ approvalId, logIndex }) => [approvalId, Number(logIndex)]));
    for (const { approval, decision, index } of closed) {
      const { id, state } = approval;
      const column = differingColumn(rows.get(id), queueRow(approval, decision));
      if (column) {
        const what = rows.has(id) ? `has another ${column} than the log gives` : "was removed";
        this.faults.add("approval_row_mismatch", decision.index, `The row of approval ${id} ${what}.`);
      }
      if (usedAt.get(id) !== (state === "consumed" ? index : undefined)) this.#blameConsumption(id, index);
    }
  }

  #blameConsumption(id: string, index: number): void {
    this.faults.add("consumption_row_mismatch", index, `The table of consumptions and the log disagree about ${id}.`);
  }

  async #checkPolicy(index: number, entry: EntryOf<"policy_published">): Promise<void> {
    const { version, policy_digest, source_digest, actor, at } = entry;
    this.#policyVersions.push(version);
    const intact = await this.view.db.$queryRaw<unknown[]>`
      SELECT 1 FROM policy_versions
      WHERE version = ${version}::int AND log_index = ${index}::bigint AND author = ${actor}
        AND published_at = ${at}::text::timestamptz AND digest = ${policy_digest}
        AND digest = 'sha256:' || encode(sha256(convert_to(document, 'UTF8')), 'hex')
        AND ${source_digest} = 'sha256:' || encode(sha256(convert_to(source, 'UTF8')), 'hex')`;
    if (intact.length > 0) return;
    this.faults.add("policy_row_mismatch", index, `Policy version ${version} was edited or removed in the database.`);
  }

  /** Rows that no entry of the scan could have led to. */
  async #checkStrays({ db, head }: LogView, scanned: number): Promise<void> {
    const outside = [{ lt: 0 }, { gte: head.size }];
    const [orphans] = await db.$queryRaw<{ count: bigint }[]>`
      SELECT count(*) FROM consumptions WHERE NOT EXISTS (SELECT FROM approvals WHERE id = approval_id)`;
    const unpublished = {
      version: { notIn: this.#policyVersions },
      NOT: { logIndex: { gte: scanned, lt: head.size } },
    };
    const strays = [
      ["batch_changed", "batches", db.logBatch.count({ where: { OR: outside.map((firstIndex) => ({ firstIndex })) } })],
      ["search_row_mismatch", "search rows", db.logEntry.count({ where: { OR: outside.map((index) => ({ index })) } })],
      [
        "approval_row_mismatch",
        "approvals",
        db.approval.count({ where: { OR: outside.map((logIndex) => ({ logIndex })) } }),
      ],
      ["consumption_row_mismatch", "consumptions", Number(orphans!.count)],
      ["policy_row_mismatch", "policy versions", db.policyVersion.count({ where: unpublished })],
    ] as const;
    for (const [code, what, counting] of strays) {
      const count = await counting;
      if (count > 0) this.faults.add(code, null, `The database holds ${what} that the log does not know: ${count}.`);
    }
  }
}
