import type { Executor } from "@/lib/contracts/loop-settings";
import type { Gate } from "../../../gate";
import type { Configuration } from "../../../log/configuration";
import { readLoopSettings } from "../../loop-settings/store";

const namespaceOf = (capability: string): string => capability.split(".")[0]!;

export function executorOf({ keys }: Gate, configuration: Configuration, capability: string): Executor | undefined {
  return readLoopSettings(keys, configuration, "executor", namespaceOf(capability))[0];
}

export function noExecutor(capability: string): string {
  const namespace = namespaceOf(capability);
  return `The namespace ${namespace} has no executor. Add one with \`countersign executor add ${namespace} --http URL\`.`;
}

/** Why an approved call must go on waiting, with its approval unused. */
export function obstacleToCall(gate: Gate, configuration: Configuration, capability: string): string | undefined {
  if (!configuration.catalog.has(capability)) return `The catalog no longer has ${capability}.`;
  return executorOf(gate, configuration, capability) ? undefined : noExecutor(capability);
}
