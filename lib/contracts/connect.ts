import type { Outcome } from "./outcome";

/** A decision as the "Connect an agent" page lists it. */
export interface RecentRequest {
  index: number;
  at: string;
  capability: string;
  outcome: Outcome;
  reasonCodes: string[];
}
