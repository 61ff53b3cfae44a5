import OpenAI, { APIError } from "openai";
import { MASK } from "@/lib/approval/secrets";
import type { Prompt, Proposer } from "@/lib/loop/ports";
import { unlessAborted } from "@/lib/sdk/waiting";
import type { ModelSettings } from "../../../loop-settings";
import { boundedFetch, describeFault } from "../bounded-fetch";
import { excerptOf } from "../executors/answer";
import { hasResponsesHistory, toChatCompletion, toResponsesRequest } from "./responses-wire";
import { answerOf, requestOf } from "./wire";

/** After a lost connection, a 408, 409, 429 or 5xx. Asking a model again has no side effect. */
const MAX_RETRIES = 2;

function explain(error: unknown): string {
  if (!(error instanceof APIError) || error.status === undefined) return describeFault(error);
  // Such an answer may quote part of the key.
  const isAboutKey = error.status === 401 || error.status === 403;
  return `Its endpoint answered ${isAboutKey ? `${error.status}. Check COUNTERSIGN_LLM_API_KEY.` : error.message}`;
}

/** OpenAI's reasoning models take function tools only there, and say so. A model's name does not tell. */
function isResponsesApiRequired(error: unknown): boolean {
  return error instanceof APIError && [400, 404].includes(error.status) && error.message.includes("v1/responses");
}

export function proposerFor({ url, name, apiKey, timeoutMs }: ModelSettings): Proposer {
  // The library adds headers from OPENAI_* variables, which belong to some other program. Only these are sent.
  const headers = {
    "content-type": "application/json",
    accept: "application/json",
    ...(apiKey && { authorization: `Bearer ${apiKey}` }),
  };
  let lastRefusal = "";
  // Local servers take a placeholder, such as `x`.
  const isSecretKey = apiKey !== undefined && apiKey.length >= 8;
  const client = new OpenAI({
    baseURL: url,
    apiKey: "unused",
    logLevel: "off",
    maxRetries: MAX_RETRIES,
    timeout: timeoutMs,
    async fetch(target, init) {
      const response = await boundedFetch(
        target as string,
        { ...init, headers, signal: null },
        { signal: init!.signal! },
      );
      lastRefusal = response.ok ? "" : ` Its endpoint last answered ${response.status}.`;
      return response;
    },
  });
  async function complete(prompt: Prompt, signal: AbortSignal): Promise<unknown> {
    const request = requestOf(prompt);
    if (!hasResponsesHistory(prompt)) {
      try {
        return await client.chat.completions.create({ model: name, ...request }, { signal });
      } catch (error) {
        if (!isResponsesApiRequired(error)) throw error;
      }
    }
    const body = { model: name, ...toResponsesRequest(request) };
    return toChatCompletion(await client.responses.create(body, { signal }));
  }
  return async (prompt, stop) => {
    // It covers the retries and the pauses between them, which the library's own time-out does not.
    const deadline = AbortSignal.timeout(timeoutMs);
    const signal = stop ? AbortSignal.any([deadline, stop]) : deadline;
    try {
      return answerOf(await unlessAborted(complete(prompt, signal), signal), prompt);
    } catch (error) {
      const why = deadline.aborted ? `It did not answer within ${timeoutMs / 1000} s.${lastRefusal}` : explain(error);
      // The agent reads this, and an endpoint may quote the key.
      throw new Error(excerptOf(isSecretKey ? why.replaceAll(apiKey, MASK) : why));
    }
  };
}
