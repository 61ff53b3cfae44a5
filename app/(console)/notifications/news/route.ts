import { Problem } from "@/lib/contracts/problem";
import { guardRoute } from "@/lib/server/auth/guards";
import { awaitNews } from "@/lib/server/services/notifications/news";
import { resumeSession } from "@/lib/server/services/sessions/session";

export const GET = guardRoute("approvals.vote", async ({ gate, actor, claim }, request) => {
  const cursor = new URL(request.url).searchParams.get("cursor") ?? "";
  const news = await awaitNews(gate, actor, /^\d{1,15}$/.test(cursor) ? Number(cursor) : undefined, request.signal);
  if (news.wording && JSON.stringify(await resumeSession(gate, claim)) !== JSON.stringify(actor)) {
    throw new Problem("unauthorized", "Your session ended or your access changed during the wait.");
  }
  return Response.json(news, { headers: { "Cache-Control": "no-store" } });
});
