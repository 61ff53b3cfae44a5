import { download } from "@/app/download";
import { guardRoute } from "@/lib/server/auth/guards";
import { readRun } from "@/lib/server/services/runs/read-run";

export const GET = guardRoute(
  "runs.read",
  async ({ gate, actor }, _, { params }: { params: Promise<{ id: string }> }) => {
    const run = await readRun(gate, actor, await params);
    return download("json", { name: `${run.id}.json`, text: JSON.stringify(run) });
  },
);
