import { readFileSync } from "node:fs";
import type { HostName } from "@/lib/contracts/hosts";
import { Countersign } from "@/lib/sdk/client";
import { unlessAborted } from "@/lib/sdk/waiting";
import { readCall } from "./call";
import type { Leave } from "./hosts";
import type { HookOptions } from "./options";

/** Twice what the gate takes, as a host may escape more than JSON needs. */
const MAX_INPUT_BYTES = 8 * 1024 * 1024;

async function readInput(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    // Read to the end all the same: a host may take a broken pipe for a failed hook, and carry on.
    if (size <= MAX_INPUT_BYTES) chunks.push(chunk);
  }
  if (size > MAX_INPUT_BYTES) throw new Error("The call is too large to be checked. Split it up.");
  return Buffer.concat(chunks);
}

/** Asks about the call on standard input. Resolves only if the call may run. */
export async function ask(host: HostName, options: HookOptions, signal: AbortSignal): Promise<Leave> {
  const { capability, args, resolvedInput, workingDirectory, conversation } = readCall(
    host,
    await unlessAborted(readInput(), signal),
  );
  const client = new Countersign({
    url: options.server,
    apiKey: options.keyFile === undefined ? undefined : readFileSync(options.keyFile, "utf8"),
    timeoutMs: 5000,
    retries: 1,
    // Well inside every host's deadline, so that the model is told of a rate limit and not of a missing reviewer.
    maxPauseMs: 10_000,
  });
  const { warning } = await client.authorize(capability, args, {
    signal,
    context: { resource: workingDirectory },
    correlation: { correlation_id: conversation },
    onWarn: () => {},
  });
  return {
    warning: warning && `Countersign warns about ${capability}: ${warning}`,
    resolved: resolvedInput,
  };
}
