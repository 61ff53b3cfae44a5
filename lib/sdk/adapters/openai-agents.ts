// For the OpenAI Agents SDK. Only its types' shapes are used.
import { runAndReport } from "../run";
import { type AdapterOptions, admit, refusalText } from "./gated-call";

export type { AdapterOptions };

/**
 * Gates a function tool's `execute`. A refusal becomes the tool's output, because the framework would replace a
 * thrown error with advice to try again.
 */
export function guardExecute<Input, Context, Details extends { signal?: AbortSignal }, Result>(
  capability: string,
  execute: (input: Input, context?: Context, details?: Details) => Result | Promise<Result>,
  options: AdapterOptions = {},
): (input: Input, context?: Context, details?: Details) => Promise<Result | string> {
  return (input, context, details) =>
    admit(capability, input, details?.signal, options).then(
      ({ permit, report }) => runAndReport(() => execute(permit.args as Input, context, details), report),
      refusalText,
    );
}
