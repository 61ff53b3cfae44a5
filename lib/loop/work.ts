/** Long work that yields wherever it can be interrupted. */
export type Work<Result> = Generator<void, Result, void>;

/** Milliseconds that only rise, as from `performance.now`. */
export type Clock = () => number;

const SLICE_MS = 10;

export function atOnce<Result>(work: Work<Result>): Result {
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
  }
}

/** Awaits `pause` after each slice. Short work is done without one. */
export async function inSlices<Result>(
  work: Work<Result>,
  now: Clock,
  pause: () => Promise<void> | undefined,
): Promise<Result> {
  for (let until = now() + SLICE_MS; ;) {
    const { done, value } = work.next();
    if (done) return value;
    if (now() < until) continue;
    await pause();
    until = now() + SLICE_MS;
  }
}
