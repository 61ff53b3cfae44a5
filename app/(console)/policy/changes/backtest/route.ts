import { guardRoute } from "@/lib/server/auth/guards";
import { backtestPolicy } from "@/lib/server/services/backtest/backtest-policy";
import { eventLines } from "../../../../event-lines";
import { policyBody } from "../../policy-body";

/** The body is a policy file. The answer is a line of JSON per event; a failure is the last line. */
export const POST = guardRoute("log.read", async ({ gate, actor }, request) => {
  const query = new URL(request.url).searchParams;
  const period = { from: query.get("from") ?? undefined, to: query.get("to") ?? undefined };
  return eventLines(
    backtestPolicy(gate, actor, { ...period, file: { name: "policy", text: await policyBody(request) } }),
  );
});
