import type { IncomingMessage } from "node:http";
import { bearerOf } from "./bearer";

// A body stays in memory from its first byte until its request has been dealt with, which may include a wait for the
// log's lock. Small ones are not counted, so that large ones cannot crowd out ordinary decisions.
const MIB = 1024 * 1024;
const UNCOUNTED_BYTES = 16 * 1024;
const MAX_BYTES = 64 * MIB;
const MAX_BYTES_PER_KEY = 48 * MIB;
const UNCOUNTED_VALUES = 1000;
const BYTES_PER_VALUE = 64;

const heldByRequest = new WeakMap<IncomingMessage, number>();
const heldByKey = new Map<string | undefined, number>();
let held = 0;

function resize(request: IncomingMessage, size: number): boolean {
  const key = bearerOf(request);
  const growth = size - (heldByRequest.get(request) ?? 0);
  const ofKey = (heldByKey.get(key) ?? 0) + growth;
  if (held + growth > MAX_BYTES || ofKey > MAX_BYTES_PER_KEY) return false;
  held += growth;
  heldByRequest.set(request, size);
  if (ofKey === 0) heldByKey.delete(key);
  else heldByKey.set(key, ofKey);
  return true;
}

/** Whether the request's body may grow to `size` bytes. */
export function reserveBody(request: IncomingMessage, size: number): boolean {
  return size <= UNCOUNTED_BYTES || resize(request, size);
}

/** Whether a body of `size` bytes may be parsed into `valueCount` values, which take more memory than their text. */
export function reserveValues(request: IncomingMessage, size: number, valueCount: number): boolean {
  return valueCount <= UNCOUNTED_VALUES || resize(request, size + valueCount * BYTES_PER_VALUE);
}

/** Call it when the work has ended, not the connection: a request whose client has left still waits its turn. */
export function releaseBody(request: IncomingMessage): void {
  if (heldByRequest.has(request)) resize(request, 0);
}
