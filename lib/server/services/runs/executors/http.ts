import { text as readText } from "node:stream/consumers";
import type { Execution } from "@/lib/loop/ports";
import { boundedRequest } from "../bounded-fetch";
import { excerptOf, resultOf } from "./answer";
import type { ToolCall } from "./call";

/** With these, a proxy says that it lost sight of the call. */
const GATEWAY_FAULTS = [502, 504];

export async function callHttp({ url, capability, args, grant, signal, onStart }: ToolCall): Promise<Execution> {
  const headers = { "content-type": "application/json", accept: "application/json" };
  const body = JSON.stringify({ capability, args, grant });
  const response = await boundedRequest(url, { method: "POST", headers, body }, { signal, onConnect: onStart });
  const text = await readText(response.body);
  if (response.status >= 300) {
    const error = `The executor answered ${response.status}. ${excerptOf(text)}`.trim();
    return { status: GATEWAY_FAULTS.includes(response.status) ? "outcome_unknown" : "failed", error };
  }
  if (text.trim() === "") return { status: "succeeded", result: null };
  try {
    JSON.parse(text);
  } catch {
    // Such as a proxy's sign-in page, which must not pass for success.
    return { status: "outcome_unknown", error: `The executor's answer is not JSON: ${excerptOf(text)}` };
  }
  return { status: "succeeded", result: resultOf(text) };
}
