import { z } from "zod";

// There is no bare "m": someone who meant months would have everything erased after minutes.
const UNIT_MS: Record<string, number> = { s: 1000, min: 60_000, h: 3_600_000, d: 86_400_000 };

/** Text such as `90d`, as milliseconds. */
export const duration = z
  .string()
  .trim()
  .regex(/^\d{1,5} ?(s|min|h|d)$/, "must be a whole number with the unit s, min, h or d, such as 90d")
  .transform((text) => parseInt(text, 10) * UNIT_MS[text.replace(/^[\d ]+/, "")]!);

export const durationOrNever = z
  .string()
  .transform((text) => (text.trim() === "never" ? undefined : text))
  .pipe(duration.refine((ms) => ms > 0, 'must be more than 0, or "never"').optional());
