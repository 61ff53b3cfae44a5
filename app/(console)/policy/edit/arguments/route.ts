import { guardRoute } from "@/lib/server/auth/guards";
import { checkArguments } from "@/lib/server/services/drafts/check-arguments";
import { policyBody } from "../../policy-body";

/** A route, because the editor's worker cannot call a server action. */
export const POST = guardRoute("policy.write", async ({ gate, actor }, request) =>
  Response.json(await checkArguments(gate, actor, await policyBody(request))),
);
