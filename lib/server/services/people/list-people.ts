import type { Person } from "@/lib/contracts/people";
import type { Role } from "@/lib/contracts/roles";
import { databaseNow } from "../../db/clock";
import type { Gate } from "../../gate";
import { type Actor, authorize } from "../actor";
import { readLoggedAccounts } from "../changes/standing";
import { openAt } from "../sessions/session";
import { computeRevision } from "../stale-edit";
import { getEditedFields, isIntact, usesSso } from "./account";
import { isLinkRevoked } from "./link";

export async function listPeople({ db, keys, log }: Gate, actor: Actor): Promise<Person[]> {
  authorize(actor, "people.manage");
  const rows = await db.user.findMany({
    orderBy: { email: "asc" },
    include: { _count: { select: { sessions: { where: openAt(new Date(databaseNow())) } } } },
  });
  const signIns = await db.session.groupBy({ by: "email", _max: { createdAt: true } });
  const lastSignIns = new Map(signIns.map(({ email, _max }) => [email, _max.createdAt]));
  const logged = await readLoggedAccounts(await log.view());
  return rows.map((row) => ({
    email: row.email,
    roles: row.roles as Role[],
    groups: row.groups,
    status: !isIntact(keys, row) ? "tampered" : row.disabled ? "disabled" : row.unconfirmed ? "unconfirmed" : "active",
    link: row.linkExpiresAt && {
      expiresAt: row.linkExpiresAt.toISOString(),
      isExpired: row.linkExpiresAt <= new Date(databaseNow()) || isLinkRevoked(logged, row.email),
    },
    sso: usesSso(row)
      ? {
          accessSource: row.assignedAccess ? "console" : "provider",
          isLinked: row.identity !== null,
          claimsAdmin: row.claimsAdmin,
        }
      : null,
    revision: computeRevision(getEditedFields(row)),
    openSessions: row._count.sessions,
    lastSignInAt: lastSignIns.get(row.email)?.toISOString() ?? null,
  }));
}
