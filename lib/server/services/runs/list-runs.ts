import { z } from "zod";
import { parseInput } from "@/lib/contracts/problem";
import { type RunPage, RUNS_PER_PAGE, type RunStatus } from "@/lib/contracts/runs";
import type { Gate } from "../../gate";
import { readAttachments } from "../../log/attachments";
import { proveEntries } from "../../log/entries";
import { searchRows } from "../../log/search";
import type { LogView } from "../../log/view";
import { authorize, type UserActor } from "../actor";
import { seesRealValues } from "./read-run";
import type { Texts } from "./transcript";

const PREVIEW_LENGTH = 200;

const listInput = z.object({
  before: z
    .string()
    .regex(/^\d{1,15}$/, "is not a place in the list")
    .optional(),
});

/** Those of these runs whose last logged step was still being called. */
async function cutOffInCall(view: LogView, ids: string[]): Promise<Set<string>> {
  const page = { before: view.head.size, order: "newest", limit: 1 } as const;
  const last = await Promise.all(ids.map((id) => searchRows(view.db, { correlation: id, types: ["run_step"] }, page)));
  const steps = last.flat().length > 0 ? await proveEntries(view, last.flat()) : [];
  return new Set(
    steps.flatMap(({ entry }) => (entry.type === "run_step" && entry.status === "running" ? entry.run_id : [])),
  );
}

export async function listRuns(
  { log }: Gate,
  user: UserActor,
  input: z.input<typeof listInput> = {},
): Promise<RunPage> {
  authorize(user, "runs.read");
  const { before } = parseInput(listInput, input);
  const view = await log.view();
  const found = await view.db.run.findMany({
    where: { logIndex: { lt: Math.min(Number(before ?? Infinity), view.head.size) } },
    omit: { session: true },
    orderBy: { logIndex: "desc" },
    take: RUNS_PER_PAGE + 1,
  });
  const rows = found.slice(0, RUNS_PER_PAGE);
  const starts = await proveEntries(
    view,
    rows.map(({ logIndex }) => Number(logIndex)),
  );
  const readable = starts.filter(({ entry }) => entry.type === "run_started" && seesRealValues(user, entry));
  const texts = await readAttachments(view, readable);
  const requests = new Map(readable.map(({ index }, at) => [index, (texts[at]?.fields as Texts | undefined)?.request]));
  const abandoned = rows.filter(({ code }) => code === "abandoned").map(({ id }) => id);
  const unknown = await cutOffInCall(view, abandoned);
  return {
    runs: rows.map(({ id, agent, startedBy, status, startedAt, endedAt, approvalId, code, logIndex }) => ({
      ...{ id, agent, startedBy, approvalId },
      code: unknown.has(id) ? "outcome_unknown" : code,
      status: status as RunStatus,
      startedAt: startedAt.toISOString(),
      endedAt: endedAt?.toISOString() ?? null,
      request: requests.get(Number(logIndex))?.real.slice(0, PREVIEW_LENGTH).toWellFormed() ?? null,
    })),
    next: found.length > rows.length ? String(rows.at(-1)!.logIndex) : null,
  };
}
