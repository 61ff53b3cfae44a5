import type { LoggedCheck } from "@/lib/contracts/check";
import { isTampering } from "@/lib/contracts/problem";
import type { Visit } from "@/lib/server/auth/guards";
import { lastCheck } from "@/lib/server/services/check/last-check";

/** Null if there has been none, or else the reason why its entry cannot be trusted. */
export function readLastCheck({ gate, actor }: Visit): Promise<LoggedCheck | string | null> {
  return lastCheck(gate, actor).catch((error: unknown) => {
    if (isTampering(error)) return error.message;
    throw error;
  });
}
