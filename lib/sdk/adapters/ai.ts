// For the Vercel AI SDK. Only its types' shapes are used, so any recent major version fits.
import { CountersignError } from "../errors";
import { runAndReport } from "../run";
import { type AdapterOptions, admit } from "./gated-call";

export type { AdapterOptions };

type Execute = (input: unknown, call?: { abortSignal?: AbortSignal }) => unknown;

interface Tool {
  execute?: unknown;
  experimental_toolCaller?: { type: string; bind?: (callees: never) => Tool };
}

/** The same tools, each gated as `NAMESPACE.toolName`. A refusal reaches the model as the tool's error. */
export function guardTools<Tools extends Record<string, Tool>>(
  namespace: string,
  tools: Tools,
  options: AdapterOptions = {},
): Tools {
  const guarded = Object.entries(tools).map(([name, tool]) => [name, guardTool(namespace, name, tool, options)]);
  return Object.fromEntries(guarded) as Tools;
}

function guardTool(namespace: string, name: string, tool: Tool, options: AdapterOptions): Tool {
  if (typeof tool.execute !== "function") {
    const message = `The tool ${name} has no execute function, so it runs where it cannot be gated. Pass it beside the guarded tools.`;
    throw new CountersignError("invalid_settings", message);
  }
  const isStreaming = Object.prototype.toString.call(tool.execute) === "[object AsyncGeneratorFunction]";
  const wrap = isStreaming ? streaming : awaiting;
  // A spread would drop the properties that are not enumerable.
  const properties: PropertyDescriptorMap = Object.getOwnPropertyDescriptors(tool);
  properties.execute = {
    value: wrap(`${namespace}.${name}`, tool.execute.bind(tool), options),
    enumerable: true,
    writable: true,
  };
  const caller = tool.experimental_toolCaller;
  if (caller?.type === "local") {
    // The SDK runs the tool that `bind` returns instead of this one.
    const bind = (callees: never): Tool => guardTool(namespace, name, caller.bind!(callees), options);
    properties.experimental_toolCaller = { value: { ...caller, bind } };
  }
  return Object.create(Object.getPrototypeOf(tool), properties) as Tool;
}

function awaiting(capability: string, execute: Execute, options: AdapterOptions): Execute {
  return async (input, call) => {
    const { permit, report } = await admit(capability, input, call?.abortSignal, options);
    return runAndReport(() => finalOutput(execute(permit.args, call)), report);
  };
}

/** A plain function may return a stream too, which does its work only when read. */
async function finalOutput(result: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(result))) return result;
  let last: unknown;
  for await (const output of result as AsyncIterable<unknown>) last = output;
  return last;
}

function streaming(capability: string, execute: Execute, options: AdapterOptions): Execute {
  return async function* (input, call) {
    const { permit, report } = await admit(capability, input, call?.abortSignal, options);
    let hasEnded = false;
    try {
      yield* execute(permit.args, call) as AsyncIterable<unknown>;
      hasEnded = true;
    } finally {
      await report(hasEnded ? "succeeded" : "failed");
    }
  };
}
