import { z } from "zod";

/** An index or a size of the log, as an address spells it. */
export const logPosition = z
  .string()
  .regex(/^(0|[1-9]\d{0,14})$/, "must be a whole number")
  .transform(Number);

/** An index to read on from. -1 comes before the first entry. */
export const logCursor = z
  .string()
  .regex(/^(-1|0|[1-9]\d{0,14})$/, "must be a whole number, or -1 for the start")
  .transform(Number);
