import { digest, identifier, MAX_IDENTIFIER_LENGTH } from "@/lib/contracts/identifiers";
import { fullName, type Capability, type Namespace } from "./catalog";
import { SCOPE_SUFFIX } from "./field";
import { MAX_CAPABILITIES, MAX_FILE_CHARACTERS, MAX_PATTERN_LENGTH } from "./limits";
import { child, fields, itemsOf, listOf, reportRepeats } from "./source/collections";
import { FREE_KEYS } from "./source/policy-shape";
import { readCompactSource, type Refusal } from "./source/read";
import { described, flag, jsonObject, prose, refine, text, textLike, textUpTo, type Shape } from "./source/shapes";

const argumentName = refine(textUpTo(MAX_PATTERN_LENGTH), (name, refuse) =>
  name.endsWith(SCOPE_SUFFIX) ? refuse(`cannot end in ${SCOPE_SUFFIX}, which no request may supply`) : name,
);

const capability: Shape<Capability> = refine(
  fields(
    { name: textLike(identifier) },
    {
      required_args: described("Top-level arguments that must be there and not null.", listOf(argumentName)),
      description: prose(MAX_FILE_CHARACTERS),
      schema: described("A JSON Schema (draft-04 to 2020-12) for the arguments.", jsonObject),
      unchecked: described(
        "JSON Pointers of keywords in the schema that cannot be applied, and are skipped.",
        listOf(text),
      ),
      tool_name: described("The MCP tool's own name, if that is not name.", text),
      definition_digest: described("Pins an MCP tool to the definition that was accepted.", textLike(digest)),
      sorted_digest: described("The digest of that definition with its sets sorted.", textLike(digest)),
      own_checks: described("Accepting a changed tool moves only the pin, and keeps this entry's checks.", flag),
    },
  ),
  ({ required_args = [], description, ...rest }) => ({
    ...rest,
    required_args: [...new Set(required_args)],
    ...(description && { description }),
  }),
);

const namespaceName = refine(textLike(identifier), (name, refuse) =>
  name.includes(".") ? refuse("cannot hold a dot, which ends the namespace in a capability's full name") : name,
);

const file = fields(
  {
    agent: described("The namespace: capabilities are called NAMESPACE.name.", namespaceName),
    capabilities: listOf(capability, { most: MAX_CAPABILITIES, noun: "capability" }),
  },
  {},
  FREE_KEYS,
);

export const catalogShape: Shape<Namespace> = {
  schema: file.schema,
  read(node, report, label) {
    const list = child(node, "capabilities");
    if (!list && child(node, "rules")) {
      report(node.at, "This is a policy, not a catalog: it has rules and no capabilities.");
      return undefined;
    }
    reportRepeats(list, "name", report);
    const read = file.read(node, report, label);
    read?.capabilities.forEach(({ name }, index) => {
      if (fullName(read.agent, name).length <= MAX_IDENTIFIER_LENGTH) return;
      report(
        itemsOf(list)[index]?.at ?? node.at,
        `With its namespace, this name is longer than ${MAX_IDENTIFIER_LENGTH} characters.`,
      );
    });
    return read && { name: read.agent, capabilities: read.capabilities };
  },
};

/** Reads a catalog file, YAML or JSON. Whether its schemas compile is for `schemaErrors` to say. */
export function parseCatalog(fileText: string): { ok: true; namespace: Namespace } | Refusal {
  const source = readCompactSource(fileText, catalogShape, "The catalog");
  return source.ok ? { ok: true, namespace: source.value } : source;
}
