import type { QueueRows } from "./queue";

export const LIVE_PATH = "/live";
export const HEARTBEAT_MS = 15_000;

/** One server-sent event. Apart from the queue's rows, it only says what to read again. An empty one is a heartbeat. */
export interface LiveMessage {
  /** The rows of approvals that changed. */
  approvals?: QueueRows;
  pending?: { count: number; asOf: number };
  /** Too many approvals changed to send. */
  overflow?: true;
  /** The id of a run that changed. */
  run?: string;
  alarm?: true;
  freeze?: true;
  /** The configuration changed, or a change to it was proposed or closed. */
  change?: true;
  /** Changes may have been missed. */
  resync?: true;
  signedOut?: true;
}
