import type { Gate } from "../../gate";
import type { UserActor } from "../actor";
import { findActiveUser } from "../people/account";

export const SESSION_SECONDS = 12 * 60 * 60;

/** What a browser's encrypted cookie says. It counts only while its row is open. */
export interface SessionClaim {
  sessionId: string;
  email: string;
}

/** The person behind a claim, with their roles as they are now. Undefined once it has ended or they are disabled. */
export async function resumeSession(gate: Gate, { sessionId, email }: SessionClaim): Promise<UserActor | undefined> {
  const open = await gate.db.$queryRaw<unknown[]>`
    SELECT 1 FROM sessions
    WHERE id = ${sessionId} AND email = ${email} AND ended_at IS NULL AND expires_at > clock_timestamp()`;
  return open.length > 0 ? findActiveUser(gate, email) : undefined;
}

export function openAt(now: string | Date): { endedAt: null; expiresAt: { gt: string | Date } } {
  return { endedAt: null, expiresAt: { gt: now } };
}
