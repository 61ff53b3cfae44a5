import { stringify } from "yaml";
import type { Namespace } from "@/lib/policy/catalog";
import type { Gate } from "../../gate";
import type { Actor } from "../actor";
import type { SourceFile } from "../source-file";
import { namespaceNamed, readNamespaces } from "./browse-catalog";

function fileOf({ name, capabilities }: Namespace): SourceFile {
  const written = capabilities.map(
    ({
      name,
      tool_name,
      description,
      required_args,
      schema,
      unchecked,
      definition_digest,
      sorted_digest,
      own_checks,
    }) => ({
      name,
      tool_name,
      description,
      required_args: required_args.length > 0 ? required_args : undefined,
      schema,
      unchecked,
      definition_digest,
      sorted_digest,
      own_checks,
    }),
  );
  // Older readers take `no` for false and `<<` for a merge, so such texts are quoted.
  return {
    name: `catalog-${name}.yml`,
    text: stringify({ agent: name, capabilities: written }, { compat: "yaml-1.1" }),
  };
}

/** A catalog file that imports as exactly this namespace. */
export async function namespaceFile(gate: Gate, actor: Actor, { name }: { name: string }): Promise<SourceFile> {
  return fileOf(namespaceNamed(await readNamespaces(gate, actor), name));
}
