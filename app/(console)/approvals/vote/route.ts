import type { Ballot } from "@/lib/contracts/ballots";
import { guardActionRoute } from "@/lib/server/auth/guards";
import { vote } from "@/lib/server/services/approvals/vote";
import { logStaleVote } from "@/lib/server/services/sessions/log-stale-vote";

export const POST = guardActionRoute(
  "votes.submit",
  async ({ gate, actor }, ballot: Ballot) => void (await vote(gate, actor, ballot)),
  logStaleVote,
);
