import { guardRoute } from "@/lib/server/auth/guards";
import { proveConsistency } from "@/lib/server/services/audit/prove-consistency";

export const GET = guardRoute("log.read", async ({ gate, actor }, request) => {
  const sizes = new URL(request.url).searchParams.getAll("size");
  return Response.json(await proveConsistency(gate, actor, { sizes }), { headers: { "Cache-Control": "no-store" } });
});
