import type { RequestListener } from "node:http";
import { FEED_PATH } from "@/lib/contracts/feed";
import type { Gate } from "../gate";
import { serveAgentApi } from "./agent-api";
import { serveFeed } from "./feed";
import { pathOf } from "./listener";
import { METRICS_PATH, type MetricsRoute } from "./metrics";
import { publicRoutes } from "./public-routes";

/** Agents are answered here, before Next, whose routing would cost twenty times what a decision does. */
export function frontDoor(gate: Gate, serveConsole: RequestListener, serveMetrics: MetricsRoute): RequestListener {
  const openToAll = publicRoutes(gate);
  return (request, response) => {
    const path = pathOf(request.url!);
    if (path.startsWith("/api/v1/")) return void serveAgentApi(gate, request, response, path);
    if (path === FEED_PATH) return void serveFeed(gate, request, response);
    if (path === METRICS_PATH) return void serveMetrics(request, response);
    const publicRoute = (request.method === "GET" || request.method === "HEAD") && openToAll.get(path);
    if (publicRoute) publicRoute(response);
    else serveConsole(request, response);
  };
}
