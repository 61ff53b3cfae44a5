import type { IncomingMessage, ServerResponse } from "node:http";
import { sha256Hex } from "#sha256";
import { Problem } from "@/lib/contracts/problem";
import { asProblem } from "../failure";
import type { Gate } from "../gate";
import { bearerOf } from "./bearer";
import { send, sendProblem } from "./respond";

export const METRICS_PATH = "/metrics";

export type MetricsRoute = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Without a token, nothing is measured and every request is refused. */
export async function metricsRoute(gate: Gate): Promise<MetricsRoute> {
  const token = gate.settings.metricsToken;
  const scrape = token && (await import("../metrics/registry")).startMetrics(gate);
  return async (request, response) => {
    try {
      // Digests are compared, so the time that it takes says nothing about the token.
      if (!scrape || sha256Hex(bearerOf(request) ?? "") !== sha256Hex(token)) {
        throw new Problem("unauthorized", "Set COUNTERSIGN_METRICS_TOKEN and send `Authorization: Bearer TOKEN`.");
      }
      send(response, 200, "text/plain; version=0.0.4; charset=utf-8", await scrape());
    } catch (error) {
      sendProblem(response, asProblem(error));
    }
  };
}
