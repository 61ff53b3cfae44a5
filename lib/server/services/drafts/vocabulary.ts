import type { Vocabulary } from "@/lib/contracts/drafts";
import type { Gate } from "../../gate";
import { type Actor, authorize } from "../actor";
import { readStaffing } from "../agents/staffing";

/** The names that rules can use: capabilities, agents, and people's groups. */
export async function readVocabulary({ log, db }: Gate, actor: Actor): Promise<Vocabulary> {
  authorize(actor, "policy.write");
  const { namespaces } = await log.configuration();
  const agents = await db.agent.findMany({ select: { name: true } });
  const people = await db.user.findMany({ select: { groups: true } });
  const sorted = (names: Iterable<string>): string[] => [...new Set(names)].sort();
  return {
    namespaces,
    agents: sorted(agents.map(({ name }) => name)),
    groups: sorted(people.flatMap(({ groups }) => groups)),
    ...(await readStaffing(db)),
  };
}
