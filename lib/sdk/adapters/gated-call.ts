import type { Countersign } from "../client";
import { defaultClient } from "../default-client";
import { CountersignError } from "../errors";
import type { CallOptions, Permit } from "../types";

/** Every call gets its own idempotency key, so the adapters take none. */
export interface AdapterOptions extends Omit<CallOptions, "idempotencyKey"> {
  /** Default: the client that the environment describes. */
  client?: Countersign | undefined;
}

interface Admission {
  permit: Permit;
  report(status: "succeeded" | "failed"): Promise<void>;
}

/** Waits for leave to run a framework's tool call. `runSignal` is the framework's own. */
export async function admit(
  capability: string,
  args: unknown,
  runSignal: AbortSignal | undefined,
  { client = defaultClient(), ...options }: AdapterOptions,
): Promise<Admission> {
  const signal =
    runSignal && options.signal ? AbortSignal.any([runSignal, options.signal]) : (runSignal ?? options.signal);
  const permit = await client.authorize(capability, args as object, { ...options, signal });
  return { permit, report: (status) => client.report(permit, status) };
}

/** What to tell the model about a call that was not let through. Anything else, such as an abort, is thrown on. */
export function refusalText(error: unknown): string {
  if (error instanceof CountersignError && error.code !== "invalid_settings")
    return `The tool was not run. ${error.message}`;
  throw error;
}
