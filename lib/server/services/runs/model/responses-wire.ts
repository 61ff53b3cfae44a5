// The Responses API, as a translation from and to the Chat Completions form in `wire.ts`.
import type OpenAI from "openai";
import { z } from "zod";
import type { Prompt } from "@/lib/loop/ports";
import { type ChatRequest, RESPONSE_ITEMS } from "./wire";

type InputItem = OpenAI.Responses.ResponseInputItem;

function toInputItems(message: OpenAI.ChatCompletionMessageParam): InputItem[] {
  const content = message.content as string | null;
  if (message.role === "tool") {
    return [{ type: "function_call_output", call_id: message.tool_call_id, output: content ?? "" }];
  }
  if (message.role !== "assistant") return [{ role: message.role as "system" | "user", content: content ?? "" }];
  const echoed = (message as { [RESPONSE_ITEMS]?: InputItem[] })[RESPONSE_ITEMS];
  const calls = (message.tool_calls ?? []) as OpenAI.ChatCompletionMessageFunctionToolCall[];
  return [
    ...(echoed?.length ? echoed : content ? [{ role: "assistant" as const, content }] : []),
    ...calls.map(({ id, function: called }) => ({ type: "function_call" as const, call_id: id, ...called })),
  ];
}

export function toResponsesRequest({
  messages,
  tools,
}: ChatRequest): OpenAI.Responses.ResponseCreateParamsNonStreaming {
  return {
    input: messages.flatMap(toInputItems),
    tools: (tools as OpenAI.ChatCompletionFunctionTool[] | undefined)?.map(({ function: definition }) => ({
      type: "function",
      ...definition,
      parameters: definition.parameters ?? null,
      // This API defaults to strict schemas, in which every argument is required.
      strict: false,
    })),
    // The provider keeps nothing, so the model's reasoning travels with the run, encrypted.
    store: false,
    include: ["reasoning.encrypted_content"],
  };
}

const partSchema = z.looseObject({ text: z.string().optional(), refusal: z.string().optional() });
const itemSchema = z.looseObject({ type: z.string(), content: z.array(partSchema).nullish() });
const responseSchema = z.object({
  error: z.object({ message: z.string() }).nullish(),
  incomplete_details: z.object({ reason: z.string().optional() }).nullish(),
  output: z.array(itemSchema),
});

/** Returns `response` as a chat completion, or unchanged if it has no `output`, so that the caller reports it. */
export function toChatCompletion(response: unknown): unknown {
  const { data } = responseSchema.safeParse(response);
  if (!data || data.error) return response;
  const parts = data.output.flatMap(({ type, content }) => (type === "message" && content) || []);
  const message = {
    content: parts.map(({ text }) => text ?? "").join(""),
    refusal: parts.find(({ refusal }) => refusal)?.refusal,
    tool_calls: data.output
      .filter(({ type }) => type === "function_call")
      .map((item) => ({ id: item.call_id, function: { name: item.name, arguments: item.arguments } })),
    // Calls are rebuilt from the run, which may have corrected their ids or arguments.
    [RESPONSE_ITEMS]: data.output.filter(({ type }) => type !== "function_call"),
  };
  const reason = data.incomplete_details?.reason;
  return { choices: [{ message, finish_reason: reason && (reason === "content_filter" ? reason : "length") }] };
}

export function hasResponsesHistory({ messages }: Prompt): boolean {
  return messages.some((message) => message.role === "model" && message.echo?.[RESPONSE_ITEMS] !== undefined);
}
