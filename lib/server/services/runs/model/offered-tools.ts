import type { OfferedTool } from "@/lib/loop/ports";
import { fullName, type Namespace } from "@/lib/policy/catalog";
import type { Configuration } from "../../../log/configuration";
import { toolSchema } from "./tool-schema";

const known = new WeakMap<Configuration, OfferedTool[]>();

export function runnableNamespaces({ namespaces, loopSettings }: Configuration): Namespace[] {
  return namespaces.filter(({ name }) => loopSettings.some((row) => row.kind === "executor" && row.name === name));
}

/** The capabilities that have an executor and are in the scope of `agent`. */
export function offeredTools(configuration: Configuration, agent: string): OfferedTool[] {
  const tools =
    known.get(configuration) ??
    runnableNamespaces(configuration).flatMap(({ name, capabilities }) =>
      capabilities.map((each) => {
        const capability = fullName(name, each.name);
        const { check } = configuration.catalog.get(capability)!;
        return { capability, description: each.description, schema: toolSchema(each), check };
      }),
    );
  known.set(configuration, tools);
  const isInScope = configuration.scopeByAgent.get(agent);
  return isInScope ? tools.filter(({ capability }) => isInScope(capability)) : tools;
}
