import { Problem } from "@/lib/contracts/problem";
import { parseStrictJson } from "@/lib/json/strict";
import { guardRoute } from "@/lib/server/auth/guards";
import { searchArguments } from "@/lib/server/services/audit/search-arguments";
import { boundedText, eventLines } from "../../../event-lines";

const MAX_BODY_BYTES = 16 * 1024;

function parseBody(text: string): unknown {
  try {
    return parseStrictJson(text);
  } catch (error) {
    throw new Problem("malformed_json", (error as Error).message);
  }
}

/** A POST, so that the value stays out of addresses, the browser's history and proxies' logs. */
export const POST = guardRoute("intentions.read", async ({ gate, actor }, request) =>
  eventLines(searchArguments(gate, actor, parseBody(await boundedText(request, MAX_BODY_BYTES)))),
);
