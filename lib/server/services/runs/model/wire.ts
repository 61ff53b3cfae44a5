// The loop's prompt and answer in the form of the Chat Completions API.
import type OpenAI from "openai";
import { z } from "zod";
import { isJsonObject } from "@/lib/json/value";
import type { Answer, Prompt, ToolDefinition } from "@/lib/loop/ports";
import type { Echo, Message, ToolCall } from "@/lib/loop/state";
import { resultOf } from "../executors/answer";
import { capabilityNamed, toolName } from "./tool-names";

/** The most functions that OpenAI and several others take. */
const MAX_TOOLS = 128;
/** Reaches the tools past that limit. It holds no `__`, so no capability has its name. */
const OVERFLOW = "call_listed_tool";

/** The echo field for the reasoning and message items of an answer from the Responses API. */
export const RESPONSE_ITEMS = "response_items";

export type ChatRequest = Pick<OpenAI.ChatCompletionCreateParams, "messages" | "tools">;

function functionOf({ capability, description, schema }: ToolDefinition): OpenAI.FunctionDefinition {
  return { name: toolName(capability), description, parameters: schema };
}

const OVERFLOW_FUNCTION: OpenAI.FunctionDefinition = {
  name: OVERFLOW,
  description: "Calls one of the further tools that the instructions list.",
  parameters: {
    type: "object",
    properties: { name: { type: "string" }, arguments: { type: "object" } },
    required: ["name", "arguments"],
  },
};

function messageOf(message: Message, listed: ReadonlySet<string>): OpenAI.ChatCompletionMessageParam {
  if (message.role === "user") return { role: "user", content: message.text };
  if (message.role === "tool") return { role: "tool", tool_call_id: message.callId, content: message.text };
  const calls = message.calls.map(({ id, capability, arguments: given, echo }) => {
    const name = toolName(capability);
    // Some endpoints refuse a history that repeats the model's own broken arguments.
    const args = isJsonObject(resultOf(given)) ? given : "{}";
    const called = listed.has(capability)
      ? { name: OVERFLOW, arguments: `{"name":"${name}","arguments":${args}}` }
      : { name, arguments: args };
    return { ...echo, id, type: "function" as const, function: called };
  });
  const { text, echo } = message;
  // Some endpoints refuse a history with an empty answer, and others one that leaves it out.
  if (calls.length === 0) return { ...echo, role: "assistant", content: text.trim() || "(no answer)" };
  return { ...echo, role: "assistant", content: text || null, tool_calls: calls };
}

export function requestOf({ instructions, tools, messages }: Prompt): ChatRequest {
  const listed = tools.length > MAX_TOOLS ? tools.slice(MAX_TOOLS - 1) : [];
  const functions = tools.slice(0, tools.length - listed.length).map(functionOf);
  const system = [instructions];
  if (listed.length > 0) {
    functions.push(OVERFLOW_FUNCTION);
    system.push(`Further tools, for ${OVERFLOW}:`, ...listed.map((tool) => JSON.stringify(functionOf(tool))));
  }
  const capabilities = new Set(listed.map(({ capability }) => capability));
  return {
    messages: [
      { role: "system", content: system.join("\n") },
      ...messages.map((each) => messageOf(each, capabilities)),
    ],
    tools: functions.length > 0 ? functions.map((each) => ({ type: "function", function: each })) : undefined,
  };
}

/** Reasoning models' endpoints refuse the next request unless these come back as they were given. */
const ECHOED = ["reasoning_content", "reasoning_details", "extra_content", RESPONSE_ITEMS];

function echoOf(given: Echo): Echo {
  return Object.fromEntries(Object.entries(given).filter(([name, value]) => ECHOED.includes(name) && value !== null));
}

const argumentsSchema = z.union([z.string(), z.looseObject({}).transform((args) => JSON.stringify(args))]);
const partsSchema = z
  .array(z.object({ type: z.string(), text: z.string().nullish() }))
  .transform((parts) => parts.map(({ type, text }) => (type === "text" ? text : "")).join(""));
const callSchema = z.looseObject({
  id: z.string().nullish(),
  function: z.object({ name: z.string(), arguments: argumentsSchema.nullish() }),
});
const choiceSchema = z.object({
  finish_reason: z.string().nullish(),
  message: z.looseObject({
    content: z.union([z.string(), partsSchema]).nullish(),
    refusal: z.string().nullish(),
    tool_calls: z.array(callSchema).nullish(),
  }),
});
const completionSchema = z.object({ choices: z.tuple([choiceSchema], z.unknown()) });
/** A gateway that has already sent its 200 reports a failure in the body. */
const errorSchema = z.object({ error: z.object({ message: z.string() }) });
const overflowSchema = z.object({ name: z.string(), arguments: z.unknown().optional() });

function callOf(call: z.infer<typeof callSchema>, prompt: Prompt): ToolCall {
  const called = call.function;
  const given = called.arguments || "{}";
  const inner = called.name === OVERFLOW ? overflowSchema.safeParse(resultOf(given)).data : undefined;
  return {
    id: call.id ?? "",
    capability: capabilityNamed(inner?.name ?? called.name, prompt.tools),
    arguments: inner ? JSON.stringify(inner.arguments ?? {}) : given,
    echo: echoOf(call),
  };
}

export function answerOf(completion: unknown, prompt: Prompt): Answer {
  const choice = completionSchema.safeParse(completion).data?.choices[0];
  if (!choice) {
    const error = errorSchema.safeParse(completion).data?.error.message;
    throw new Error(error ?? "Its answer is not a chat completion. Check COUNTERSIGN_LLM_URL.");
  }
  const { finish_reason, message } = choice;
  if (message.refusal) throw new Error(`It refused: ${message.refusal}`);
  if (finish_reason === "length" || finish_reason === "content_filter") {
    throw new Error(`Its answer was cut short (${finish_reason}).`);
  }
  const calls = message.tool_calls?.map((call) => callOf(call, prompt));
  return { text: message.content ?? undefined, calls, echo: echoOf(message) };
}
