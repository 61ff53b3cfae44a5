import { HOST_TOOLS, isHostName } from "@/lib/contracts/hosts";
import { PATH_READINGS_ARGUMENT } from "@/lib/contracts/path-readings";
import { canonicalJson } from "@/lib/json/canonical";
import { member, type JsonObject } from "@/lib/json/value";
import { quoted } from "./text";

/** `name` is the part after the namespace. `required_args` are top-level keys. */
export type Capability = {
  name: string;
  required_args: string[];
  description?: string;
  schema?: JsonObject;
  /** JSON Pointers of the keywords in `schema` that cannot be applied, and are skipped. */
  unchecked?: string[];
  /** The MCP tool's own name, if that is not `name`. */
  tool_name?: string;
  /** Pins an MCP tool to the description and schema that were accepted. */
  definition_digest?: string;
  /** The same definition's digest with its sets sorted, if that differs. */
  sorted_digest?: string;
  /** Accepting a changed tool then moves only the pin. */
  own_checks?: boolean;
};

/** A namespace's name has no dot, so a full name belongs to one namespace only. */
export type Namespace = { name: string; capabilities: Capability[] };

/** A sentence on what is wrong with the arguments, or undefined. It never quotes a value. */
export type ArgumentCheck = (args: JsonObject) => string | undefined;

/** By full name. */
export type Catalog = ReadonlyMap<string, { capability: Capability; check: ArgumentCheck }>;

export function fullName(namespace: string, capability: string): string {
  return `${namespace}.${capability}`;
}

/** Equal for entries that check arguments alike. */
export function checksOf({ required_args, schema, unchecked = [] }: Capability): string {
  return canonicalJson([required_args.toSorted(), schema ?? null, unchecked.toSorted()]);
}

/**
 * A catalog that checks required arguments, and schemas only through `schemaCheck`. Browser code can use it as it
 * is; whatever decides for real uses `compileCatalog`.
 */
export function indexCatalog(
  namespaces: readonly Namespace[],
  schemaCheck?: (schema: JsonObject, unchecked: readonly string[] | undefined) => ArgumentCheck,
): Catalog {
  const entries = namespaces.flatMap(({ name, capabilities }) =>
    capabilities.map((capability) => {
      const checkSchema = capability.schema && schemaCheck?.(capability.schema, capability.unchecked);
      const isHostTool = isHostName(name) && Object.hasOwn(HOST_TOOLS[name], capability.name);
      const check: ArgumentCheck = (args) => {
        for (const key of capability.required_args) {
          if ((member(args, key) ?? null) === null) return `The required argument ${quoted(key)} is missing.`;
        }
        return checkSchema?.(isHostTool ? omitPathReadings(args) : args);
      };
      return [fullName(name, capability.name), { capability, check }] as const;
    }),
  );
  return new Map(entries);
}

/** A hook adds this argument and the tool never receives it, so a schema that lists every argument need not list it. */
function omitPathReadings(args: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(args).filter(([key]) => key !== PATH_READINGS_ARGUMENT));
}
