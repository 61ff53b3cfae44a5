import { guardRoute } from "@/lib/server/auth/guards";
import { namespaceFile } from "@/lib/server/services/catalog/namespace-file";
import { download } from "../../../download";

export const GET = guardRoute("policy.read", async ({ gate, actor }, request) => {
  const name = new URL(request.url).searchParams.get("namespace") ?? "";
  return download("yaml", await namespaceFile(gate, actor, { name }));
});
