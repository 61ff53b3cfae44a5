import { hex } from "@scure/base";
import { z } from "zod";
import type { FeedPage } from "@/lib/contracts/feed";
import { parseInput, Problem } from "@/lib/contracts/problem";
import { leafHash } from "@/lib/evidence/tree";
import type { Gate } from "../../gate";
import { type ProvedEntry, proveEntries } from "../../log/entries";
import type { LogView } from "../../log/view";
import { hashApiKey } from "../agents/authenticate";
import { raisingAlarm } from "../alarms/raise";
import { ocsfEvent } from "../export/ocsf";
import { getTokenStatus } from "./token-row";

const MAX_LIMIT = 1000;
/** Proved at a time, so that live decisions get their turn in between. */
const STEP = 100;

const feedQuery = z.strictObject({
  cursor: z
    .string()
    .regex(/^(0|[1-9]\d{0,14}(-[0-9a-f]{16})?)$/, "must be a cursor that the feed gave, or the index to start at")
    .default("0"),
  limit: z.coerce.number().int().min(1).max(MAX_LIMIT).default(MAX_LIMIT),
  format: z.enum(["native", "ocsf"]).default("native"),
});

/** A cursor names the entry that it follows, so that a reader notices a log that was rolled back and grew again. */
function cursorAfter({ index, text }: ProvedEntry): string {
  return `${index + 1}-${hex.encode(leafHash(text).slice(0, 8))}`;
}

async function startOf(view: LogView, cursor: string): Promise<number> {
  const start = Number.parseInt(cursor, 10);
  const isOurs =
    start <= view.head.size &&
    (!cursor.includes("-") || cursorAfter((await proveEntries(view, [start - 1]))[0]!) === cursor);
  if (isOurs) return start;
  throw new Problem("conflict", "The log does not hold the entry before this cursor. It may have been rolled back.");
}

async function authenticate(view: LogView, token: string | undefined): Promise<void> {
  const row = token && (await view.db.feedToken.findUnique({ where: { hash: hashApiKey(token) } }));
  if (row && (await getTokenStatus(view, row)) === "active") return;
  throw new Problem(
    "unauthorized",
    "The feed token is missing, unknown or revoked. Send `Authorization: Bearer TOKEN`.",
  );
}

/** The entries from a cursor on, oldest first, each proved against the signed head. Never an intention. */
export function readFeed(gate: Gate, token: string | undefined, query: Record<string, string>): Promise<FeedPage> {
  return raisingAlarm(gate, "feed", async () => {
    const view = await gate.log.view();
    await authenticate(view, token);
    const { cursor, limit, format } = parseInput(feedQuery, query);
    const { size, checkpoint } = view.head;
    const start = await startOf(view, cursor);
    const end = Math.min(size, start + limit);
    const proved: ProvedEntry[] = [];
    for (let from = start; from < end; from += STEP) {
      const indexes = Array.from({ length: Math.min(STEP, end - from) }, (_, step) => from + step);
      proved.push(...(await proveEntries(view, indexes)));
    }
    const logName = view.keys.signer.key.name;
    const last = proved.at(-1);
    return {
      events: proved.map(({ index, entry }) =>
        format === "ocsf" ? ocsfEvent({ index, entry }, logName) : { index, ...entry },
      ),
      cursor: last ? cursorAfter(last) : cursor,
      has_more: end < size,
      checkpoint,
    };
  });
}
