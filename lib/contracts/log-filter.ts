import { z } from "zod";
import { ENTRY_TYPES } from "@/lib/evidence/entries";
import { digest, email, identifier, shortName, traceId } from "./identifiers";
import { OUTCOMES } from "./outcome";

const NOT_A_TIME = "must be a time such as 2027-01-31T09:00:00Z";
/** RFC 3339 allows more than PostgreSQL reads: a year 0, an offset of 16 hours or more, and endless fractions. */
const time = z.iso
  .datetime({ offset: true, error: NOT_A_TIME, abort: true })
  .refine((text) => !/^0000|[+-](1[6-9]|2\d):\d\d$|\.\d{10}/.test(text), NOT_A_TIME);

/** Which entries to find. Every field that is given must hold. */
export const logFilterSchema = z
  .strictObject({
    from: time,
    /** Exclusive. */
    to: time,
    types: z.array(z.enum(ENTRY_TYPES)),
    outcome: z.enum(OUTCOMES),
    agent: shortName,
    capability: identifier,
    rule: identifier,
    person: email,
    correlation: identifier,
    trace: traceId,
    /** The hash of a decision's intention. */
    digest,
    /** Every entry about one request. */
    decision: z.string().regex(/^(dec|apr|evt)_[0-9a-f]{32}$/, "must be a decision or approval id"),
  })
  .partial();
export type LogFilter = z.infer<typeof logFilterSchema>;
