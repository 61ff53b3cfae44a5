import { z } from "zod";
import { JsonError, MAX_DEPTH, parseStrictJson } from "@/lib/json/strict";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { quoted } from "@/lib/policy/text";
import type { OfferedTool } from "./ports";
import type { Both, Message, PlannedCall, ToolCall } from "./state";
import { TokenError, type Vault } from "./vault/vault";

/** Each call keeps its own copy of the answer's text, so their number bounds a run's size. */
const MAX_CALLS = 32;

const echo = z.record(z.string(), z.unknown()).optional();
const callSchema = z.object({ id: z.string().nullish(), capability: z.string(), arguments: z.string(), echo });
const answerSchema = z.object({ text: z.string().nullish(), calls: z.array(callSchema).nullish(), echo });

type Reading = { message: Extract<Message, { role: "model" }> } & (
  | { status: "summary"; summary: Both<string> }
  | { status: "calls"; planned: PlannedCall[] }
  /** By position, and in tokens. One invalid call stops them all, as the others may depend on it. */
  | { status: "invalid"; faults: (string | undefined)[] }
);

export function readAnswer(answer: unknown, history: Message[], tools: readonly OfferedTool[], vault: Vault): Reading {
  const { data } = answerSchema.safeParse(answer);
  const text = (data?.text ?? "").toWellFormed();
  const taken = new Set(history.flatMap((message) => (message.role === "tool" ? [message.callId] : [])));
  const calls = (data?.calls ?? []).map((call, position) => {
    // Some servers give no ids, or the same ones in every answer.
    const id = call.id && !taken.has(call.id) ? call.id : `call_${history.length}_${position}`;
    taken.add(id);
    return { ...call, id };
  });
  const message = { role: "model" as const, text, calls, ...(data?.echo && { echo: data.echo }) };
  if (calls.length > MAX_CALLS) {
    return { message, status: "invalid", faults: calls.map(() => `One answer may make at most ${MAX_CALLS} calls.`) };
  }
  const words = { real: vault.resolveProse(text), seen: text };
  if (calls.length === 0) {
    if (text.trim() !== "") return { message, status: "summary", summary: words };
    return { message, status: "invalid", faults: [data ? "The answer was empty." : "The answer could not be read."] };
  }

  const read = calls.map((call) => argumentsOf(call, tools, vault));
  if (read.some((args) => typeof args === "string")) {
    return { message, status: "invalid", faults: read.map((args) => (typeof args === "string" ? args : undefined)) };
  }
  const planned = calls.map(({ id, capability }, position) => {
    return { callId: id, capability, args: read[position] as Both<JsonObject>, rationale: words };
  });
  return { message, status: "calls", planned };
}

/** The arguments, or what is wrong with the call. */
function argumentsOf(call: ToolCall, tools: readonly OfferedTool[], vault: Vault): Both<JsonObject> | string {
  const tool = tools.find(({ capability }) => capability === call.capability);
  if (!tool) return `There is no tool named ${quoted(call.capability)}.`;
  try {
    // The request to the gate is one level more.
    const seen = parseStrictJson(call.arguments.trim() || "{}", { maxDepth: MAX_DEPTH - 1 });
    if (!isJsonObject(seen)) return "The arguments must be a JSON object.";
    const real = vault.resolve(seen) as JsonObject;
    const fault = tool.check?.(real);
    if (fault === undefined) return { real, seen };
    // A check names the key at fault and cuts a long one short, and the vault would not recognise half a value.
    return keysOf(seen).join() === keysOf(real).join() ? vault.hideText(fault) : "The arguments do not fit the schema.";
  } catch (error) {
    if (error instanceof JsonError || error instanceof TokenError) return error.message;
    throw error;
  }
}

function keysOf(value: Json): string[] {
  if (Array.isArray(value)) return value.flatMap(keysOf);
  return isJsonObject(value) ? Object.entries(value).flatMap(([key, item]) => [key, ...keysOf(item)]) : [];
}
