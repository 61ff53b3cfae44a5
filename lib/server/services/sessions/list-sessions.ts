import type { SessionSummary } from "@/lib/contracts/people";
import { databaseNow } from "../../db/clock";
import type { Gate } from "../../gate";
import { authorize, type UserActor } from "../actor";
import { openAt } from "./session";

/** The actor's own open sessions, newest first. */
export async function listSessions({ db }: Gate, actor: UserActor): Promise<SessionSummary[]> {
  authorize(actor, "account.manage");
  const rows = await db.session.findMany({
    where: { email: actor.email, ...openAt(new Date(databaseNow())) },
    orderBy: { createdAt: "desc" },
  });
  return rows.map(({ id, userAgent, createdAt, expiresAt }) => ({
    id,
    userAgent,
    createdAt: createdAt.toISOString(),
    expiresAt: expiresAt.toISOString(),
  }));
}
