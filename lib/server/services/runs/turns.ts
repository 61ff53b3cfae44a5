import { setImmediate as afterPendingInput, setTimeout as sleep } from "node:timers/promises";

/** Reading or writing more text than this is heavy work. */
export const HEAVY_SIZE = 64 * 1024;
/** Long enough for a decision to make several of its round trips. */
const REST_MS = 2;

let last: Promise<void> = Promise.resolve();

/** Await it before a piece of heavy work. However many runs do, requests are served between any two pieces. */
export function takeTurn(): Promise<void> {
  return (last = last.then(() => afterPendingInput()).then(() => sleep(REST_MS)));
}
