import type { IncomingMessage, ServerResponse } from "node:http";
import { Problem } from "@/lib/contracts/problem";
import { asProblem } from "../failure";
import type { Gate } from "../gate";
import { readFeed } from "../services/feed/read-feed";
import { bearerOf } from "./bearer";
import { sendJson, sendProblem } from "./respond";

/** The one route that takes a feed token. */
export async function serveFeed(gate: Gate, request: IncomingMessage, response: ServerResponse): Promise<void> {
  try {
    if (request.method !== "GET") {
      response.setHeader("allow", "GET");
      throw new Problem("method_not_allowed", "This route takes GET.");
    }
    const query = Object.fromEntries(new URL(request.url!, gate.publicUrl).searchParams);
    sendJson(response, await readFeed(gate, bearerOf(request), query));
  } catch (error) {
    sendProblem(response, asProblem(error));
  }
}
