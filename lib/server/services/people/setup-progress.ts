import type { SetupProgress } from "@/lib/contracts/people";
import type { Gate } from "../../gate";
import { type Actor, isAllowed } from "../actor";

/** Undefined once every step is taken, and for someone who could take none. */
export async function unfinishedSetup({ db }: Gate, actor: Actor): Promise<SetupProgress | undefined> {
  if (!isAllowed(actor, "agents.manage")) return undefined;
  const [progress] = await db.$queryRaw<SetupProgress[]>`
    SELECT EXISTS (SELECT FROM catalog_namespaces) AS catalog,
           EXISTS (SELECT FROM policy_versions WHERE version > 0) AS policy,
           EXISTS (SELECT FROM agents) AS agent`;
  return Object.values(progress!).includes(false) ? progress : undefined;
}

export async function awaitsFirstAccount({ db }: Gate): Promise<boolean> {
  return (await db.user.findFirst({ select: { email: true } })) === null;
}
