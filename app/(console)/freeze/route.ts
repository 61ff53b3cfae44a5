import { z } from "zod";
import { ALL_AGENTS } from "@/lib/approval/freeze";
import { parseInput } from "@/lib/contracts/problem";
import { guardActionRoute, guardRoute } from "@/lib/server/auth/guards";
import { freeze } from "@/lib/server/services/freeze/freeze";
import { freezeStatus } from "@/lib/server/services/freeze/list-freezes";

/** `agent` is required, so that an empty form does not freeze all agents. */
const formSchema = z.object({ agent: z.string(), note: z.string().optional() });

export const GET = guardRoute("agents.freeze", async ({ gate, actor }) =>
  Response.json((await freezeStatus(gate, actor)).agents, { headers: { "Cache-Control": "no-store" } }),
);

export const POST = guardActionRoute("agents.freeze", ({ gate, actor }, input: unknown) => {
  const { agent, note } = parseInput(formSchema, input);
  return freeze(gate, actor, { agent: agent === ALL_AGENTS ? undefined : agent, note });
});
