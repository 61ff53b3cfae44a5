import { z } from "zod";
import { APPROVAL_STATES, type ArgumentsPreview, type RequestSummary } from "./approvals";

/** An empty field of a form sets no filter. */
const name = z
  .string()
  .trim()
  .max(200)
  .regex(/^[ -~]*$/, "is not a name")
  .optional()
  .transform((text) => text || undefined);

/** The queue's filters, as they stand in its address. */
export const queueFilterSchema = z.object({
  state: z.enum([...APPROVAL_STATES, "all"]).default("pending"),
  agent: name,
  capability: name,
  rule: name,
  /** Only requests for which it is the viewer's turn. */
  mine: z.literal("1").optional(),
  after: z
    .string()
    .regex(/^\d{1,15}_\d{1,15}$/, "is not a page of the queue")
    .optional(),
});
export type QueueFilter = z.output<typeof queueFilterSchema>;

/** The filter as the query of an address, with its `?` unless it is empty. */
export function queueQuery({ state, ...rest }: Partial<QueueFilter>): string {
  const given = Object.entries({ state: state === "pending" ? undefined : state, ...rest }).filter(
    ([, value]) => value,
  );
  return given.length > 0 ? `?${new URLSearchParams(given as [string, string][])}` : "";
}

export type QueueItem = RequestSummary & ArgumentsPreview;

/** Rows that are at least as new as the log was at `asOf` entries. */
export interface QueueRows {
  items: QueueItem[];
  asOf: number;
}

export interface QueuePage extends QueueRows {
  /** Pass as `after` for the next page. */
  next: string | null;
  pendingCount: number;
  now: string;
}

export interface Viewer {
  email: string;
  groups: readonly string[];
}
