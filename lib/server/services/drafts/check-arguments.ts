import { z } from "zod";
import { parseInput, Problem } from "@/lib/contracts/problem";
import { parseExactJson } from "@/lib/json/large-integers";
import { isJsonObject, type JsonObject } from "@/lib/json/value";
import { MAX_TESTS } from "@/lib/policy/limits";
import type { Gate } from "../../gate";
import { type Actor, authorize } from "../actor";

const callsInput = z
  .array(z.object({ capability: z.string(), args: z.custom<JsonObject>(isJsonObject) }))
  .max(MAX_TESTS);

function parsed(json: string): unknown {
  try {
    return parseExactJson(json);
  } catch {
    throw new Problem("malformed_json", "The calls to check are not JSON.");
  }
}

/** What the catalog finds wrong with each call's arguments, or null. Nothing is decided or logged. */
export async function checkArguments({ log }: Gate, actor: Actor, json: string): Promise<(string | null)[]> {
  authorize(actor, "policy.write");
  const { catalog } = await log.configuration();
  return parseInput(callsInput, parsed(json)).map(
    ({ capability, args }) => catalog.get(capability)?.check(args) ?? null,
  );
}
