import { z } from "zod";

export const PERIOD_SECONDS = { second: 1, minute: 60, hour: 3600, day: 86_400 } as const;
type Period = keyof typeof PERIOD_SECONDS;
export const MAX_RATE = 1_000_000;

const WHOLE = `must be a whole number from 1 to ${MAX_RATE.toLocaleString("en-US")}`;

export const rateLimitSchema = z.strictObject({
  requests: z.int(WHOLE).min(1, WHOLE).max(MAX_RATE, WHOLE),
  per: z.enum(Object.keys(PERIOD_SECONDS) as Period[]),
});
export type RateLimit = z.infer<typeof rateLimitSchema>;

const UNITS: Record<string, Period> = { s: "second", sec: "second", min: "minute", h: "hour", d: "day" };

/** Text such as `600/min`, or `none` for no limit. */
export const rateLimitText = z
  .string()
  .trim()
  .toLowerCase()
  .regex(
    /^(none|\d+ *\/ *(s|sec|second|min|minute|h|hour|d|day))$/,
    'must be such as 10/s, 600/min, 100/h, 5000/d or "none"',
  )
  .transform((text) => {
    const [requests, unit] = text.split(/ *\/ */);
    return unit === undefined ? null : { requests: Number(requests), per: UNITS[unit] ?? (unit as Period) };
  })
  .pipe(rateLimitSchema.nullable());

export function describeRateLimit({ requests, per }: RateLimit): string {
  return `${requests.toLocaleString("en-US")} ${requests === 1 ? "request" : "requests"} per ${per}`;
}
