import { Countersign } from "./client";
import { guardWith } from "./guard";
import type { CallOptions, Guarded, Tool } from "./types";

let client: Countersign | undefined;

/** The client that `COUNTERSIGN_URL` and `COUNTERSIGN_API_KEY` describe, made on first use. */
export function defaultClient(): Countersign {
  return (client ??= new Countersign());
}

/** Wraps a tool so that it runs only when the gate lets it, on the arguments that the gate saw. */
export function guard<Args extends object, Result>(
  capability: string,
  tool: Tool<Args, Result>,
  defaults?: CallOptions,
): Guarded<Args, Result> {
  return guardWith(defaultClient, capability, tool, defaults);
}
