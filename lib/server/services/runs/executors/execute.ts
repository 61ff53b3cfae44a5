import type { Execution } from "@/lib/loop/ports";
import type { Gate } from "../../../gate";
import type { Configuration } from "../../../log/configuration";
import type { Authorized } from "../../decisions/authorized";
import { signGrant } from "../../decisions/grant";
import { describeFault } from "../bounded-fetch";
import { callHttp } from "./http";
import { executorOf, noExecutor } from "./lookup";

/** Calls the tool once. `configuration` is no older than the permit. `cutOff` gives up on the call. */
export async function execute(
  gate: Gate,
  configuration: Configuration,
  permit: Authorized,
  cutOff: AbortSignal,
): Promise<Execution> {
  const { capability, args } = permit;
  const executor = executorOf(gate, configuration, capability);
  if (!executor) return { status: "failed", error: noExecutor(capability) };
  const send = executor.kind === "http" ? callHttp : (await import("./mcp")).callMcp;
  const { toolTimeoutMs } = gate.settings.loop;
  const deadline = AbortSignal.timeout(toolTimeoutMs);
  let mayHaveStarted = false;
  try {
    return await send({
      url: executor.url,
      capability,
      toolName: configuration.catalog.get(capability)?.capability.tool_name,
      args,
      schema: configuration.catalog.get(capability)?.capability.schema,
      grant: await signGrant(gate, permit),
      signal: AbortSignal.any([deadline, cutOff]),
      onStart: () => (mayHaveStarted = true),
    });
  } catch (error) {
    const why = deadline.aborted ? `It took more than ${toolTimeoutMs / 1000} s.` : describeFault(error);
    return mayHaveStarted
      ? { status: "outcome_unknown", error: `The executor gave no usable answer, and may have acted: ${why}` }
      : { status: "failed", error: `The executor could not be reached: ${why}` };
  }
}
