import { guardRoute } from "@/lib/server/auth/guards";
import { recentRequests } from "@/lib/server/services/agents/recent-requests";

export const GET = guardRoute("agents.manage", async ({ gate, actor }, request) => {
  const name = new URL(request.url).searchParams.get("agent") ?? "";
  return Response.json(await recentRequests(gate, actor, { name }), { headers: { "Cache-Control": "no-store" } });
});
