import type { Rejections } from "@/lib/contracts/ballots";
import { guardActionRoute } from "@/lib/server/auth/guards";
import { rejectMany } from "@/lib/server/services/approvals/reject-many";
import { logStaleVote } from "@/lib/server/services/sessions/log-stale-vote";

export const POST = guardActionRoute(
  "approvals.vote",
  ({ gate, actor }, rejections: Rejections) => rejectMany(gate, actor, rejections),
  logStaleVote,
);
