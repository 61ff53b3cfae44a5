import { guardRoute } from "@/lib/server/auth/guards";
import { liveStream } from "./stream";

// `no-transform` and the last header keep compression and reverse proxies from holding events back.
const headers = {
  "Content-Type": "text/event-stream",
  "Cache-Control": "no-store, no-transform",
  "X-Accel-Buffering": "no",
};

export const GET = guardRoute("account.manage", async (visit) => new Response(liveStream(visit), { headers }));

export const HEAD = guardRoute("account.manage", async () => new Response(null, { headers }));
