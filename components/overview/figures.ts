import { formatDuration } from "@/components/approvals/duration";
import { type Bucket, WAIT_BANDS } from "@/lib/contracts/overview";

export type Measure = Exclude<keyof Bucket, "start">;

export const figure = (count: number): string => count.toLocaleString("en");

const sum = (counts: readonly number[]): number => counts.reduce((total, count) => total + count, 0);

export function totalOf(buckets: readonly Bucket[], measures: readonly Measure[]): number {
  return sum(buckets.flatMap((bucket) => measures.map((measure) => bucket[measure])));
}

/** The least of 2, 4, 6, 8 and 10 times a power of ten that reaches `count`, so that its half is whole too. */
export function axisTop(count: number): number {
  const step = 2 * 10 ** Math.floor(Math.log10(Math.max(count, 1)));
  return Math.max(1, Math.ceil(count / step)) * step;
}

const bound = (band: number): string => formatDuration(WAIT_BANDS[band]!).replace(/ 00.$/, "");

export function bandName(band: number): string {
  if (band === 0) return `Under ${bound(0)}`;
  return band === WAIT_BANDS.length ? `${bound(band - 1)} or more` : `${bound(band - 1)} to ${bound(band)}`;
}

/** The band in which the median lies. */
export function medianBand(waits: readonly number[]): number | undefined {
  const total = sum(waits);
  return total === 0 ? undefined : waits.findIndex((_, band) => sum(waits.slice(0, band + 1)) * 2 >= total);
}
