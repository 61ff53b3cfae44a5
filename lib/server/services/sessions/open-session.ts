import { secondsAfter } from "@/lib/approval/machine";
import { randomHex } from "../../ids";
import type { LogTransaction } from "../../log/transaction";
import { actorName } from "../actor";
import { SESSION_SECONDS, type SessionClaim } from "./session";

const MAX_USER_AGENT_LENGTH = 300;

export async function openSession(
  transaction: LogTransaction,
  email: string,
  { userAgent, method }: { userAgent: string; method: "password" | "sso" },
): Promise<SessionClaim> {
  const { db, now } = transaction;
  const id = `ses_${randomHex(16)}`;
  await db.session.deleteMany({ where: { email, expiresAt: { lte: now } } });
  await db.session.create({
    data: {
      id,
      email,
      userAgent: userAgent.slice(0, MAX_USER_AGENT_LENGTH),
      createdAt: now,
      expiresAt: secondsAfter(now, SESSION_SECONDS),
    },
  });
  transaction.append({ type: "signed_in", actor: actorName({ kind: "user", email }), session_id: id, method });
  return { sessionId: id, email };
}
