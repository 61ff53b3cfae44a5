import { guardRoute } from "@/lib/server/auth/guards";
import { readPolicyDocument } from "@/lib/server/services/audit/read-policy";

export const GET = guardRoute(
  "log.read",
  async ({ gate, actor }, _, { params }: { params: Promise<{ version: string }> }) =>
    new Response(await readPolicyDocument(gate, actor, await params), {
      headers: { "Content-Type": "application/json", "Cache-Control": "no-store" },
    }),
);
