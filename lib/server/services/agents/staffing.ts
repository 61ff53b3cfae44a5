import type { Staffing } from "@/lib/approval/shortage";
import type { Db } from "../../db/database";

/** Reads who can review, and who owns each agent that can ask. */
export async function readStaffing(db: Db): Promise<Staffing> {
  const people = await db.user.findMany({
    where: { disabled: false, unconfirmed: false },
    select: { email: true, groups: true, roles: true },
  });
  const agents = await db.agent.findMany({
    where: { revokedAt: null, ownerDisabled: false },
    select: { name: true, scopes: true, owner: true },
    orderBy: { name: "asc" },
  });
  const reviewers = people.filter(({ roles }) => roles.includes("reviewer"));
  const owners = new Map(
    people.map((person) => [
      person.email,
      { email: person.email, groups: person.groups, reviewerIndex: reviewers.indexOf(person) },
    ]),
  );
  return {
    reviewers: reviewers.map(({ groups }) => groups),
    requesters: agents.map(({ owner, ...agent }) => ({ ...agent, owner: (owner && owners.get(owner)) || null })),
  };
}
