import { counted, quoted, suggestion } from "@/lib/policy/text";
import { approversNeeded, isEligible, isSatisfied, type Requirement } from "./requirement";
import { unheard } from "./routing";

/** What a requirement asks for that these reviewers, each given by their groups, cannot provide. */
export function shortfall(requirement: Requirement, reviewers: readonly (readonly string[])[]): string | undefined {
  const { groups, escalate } = requirement;
  const [empty] = unheard(escalate ? [...groups, escalate.to] : groups, reviewers);
  if (empty) return `No reviewer is in the group ${quoted(empty)}.${suggestion(empty, reviewers.flat())}`;
  if (isSatisfied(requirement, reviewers)) return undefined;
  const needed = approversNeeded(requirement);
  const eligible = reviewers.filter((memberships) => isEligible(requirement, memberships)).length;
  if (eligible >= needed) return "Each group needs a different reviewer, and they share too few.";
  return `This needs ${counted(needed, "reviewer")}, and ${eligible === 0 ? "nobody" : `only ${eligible}`} can approve it.`;
}
