import type { ErrorObject } from "ajv";
import { unescapePointerToken } from "@/lib/json/pointer";
import type { JsonObject } from "@/lib/json/value";
import { type Capability, fullName, indexCatalog, type ArgumentCheck, type Catalog, type Namespace } from "./catalog";
import { compileSchema } from "./schema/compile";
import { findSchemaIssues } from "./schema/issues";
import { quoted } from "./text";

const MAX_ERRORS_PER_SCHEMA = 10;

function describeError({ instancePath, params, message }: ErrorObject): string {
  const keys = instancePath.split("/").slice(1).map(unescapePointerToken);
  const formatPath = (...last: string[]): string => quoted([...keys, ...last].join("."));
  const extra: string | undefined = params.additionalProperty ?? params.unevaluatedProperty;
  if (extra !== undefined) return `The argument ${formatPath(extra)} is not one that this capability takes.`;
  if (params.missingProperty !== undefined)
    return `The required argument ${formatPath(params.missingProperty)} is missing.`;
  return `${keys.length > 0 ? `The argument ${formatPath()}` : "The arguments"} ${message}.`;
}

function createLazyCheck(schema: JsonObject, uncheckedPointers: readonly string[] | undefined): ArgumentCheck {
  let validate: ReturnType<typeof compileSchema> | null | undefined;
  return (args) => {
    try {
      if (validate === undefined) {
        // Stays null if compiling throws, so that it is tried only once.
        validate = null;
        validate = compileSchema(schema, uncheckedPointers);
      }
      if (validate) {
        const error = validate(args);
        return error && describeError(error);
      }
    } catch {
      // A schema that cannot be applied refuses the arguments, below.
    }
    return "The arguments could not be checked against this capability's schema.";
  };
}

/** Ajv generates code, so browser code uses `indexCatalog` instead. Schemas are compiled on first use. */
export function compileCatalog(namespaces: readonly Namespace[]): Catalog {
  return indexCatalog(namespaces, createLazyCheck);
}

/** `unchecked` must list exactly the keywords that cannot be applied. */
function findCauses({ schema, unchecked }: Capability): string[] {
  if (!schema) return [];
  const listed = new Set(unchecked);
  const unlisted = findSchemaIssues(schema).filter(({ pointer }) => !listed.delete(pointer));
  const causes = [
    ...unlisted.map(({ pointer, message }) => `${pointer} ${message}`),
    ...Array.from(
      listed,
      (pointer) => `unchecked lists ${quoted(pointer)}, which is no keyword that cannot be applied.`,
    ),
  ];
  try {
    if (causes.length === 0) compileSchema(schema, unchecked);
    return causes.slice(0, MAX_ERRORS_PER_SCHEMA);
  } catch (error) {
    return [`${(error as Error).message}.`];
  }
}

/** One message for each reason why a schema would not be applied as written. */
export function schemaErrors({ name, capabilities }: Namespace): string[] {
  return capabilities.flatMap((capability) =>
    findCauses(capability).map((cause) => `The schema of ${fullName(name, capability.name)} cannot be used: ${cause}`),
  );
}
