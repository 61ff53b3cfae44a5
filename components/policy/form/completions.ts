import { isJsonObject, type Json } from "@/lib/json/value";
import { SCOPE_SAMPLES } from "@/lib/policy/address";
import { fullName, type Capability, type Namespace } from "@/lib/policy/catalog";
import { SCOPE_SUFFIX } from "@/lib/policy/field";
import { compileGlob } from "@/lib/policy/glob";

const MAX_DEPTH = 4;

export function capabilitiesMatching(namespaces: readonly Namespace[], glob: string): Map<string, Capability> {
  const matches = compileGlob(glob);
  const all = namespaces.flatMap(({ name, capabilities }) =>
    capabilities.map((one) => [fullName(name, one.name), one] as const),
  );
  return new Map(all.filter(([name]) => matches(name)));
}

function* schemaPaths(schema: Json | undefined, above: string[]): Generator<[string, Json]> {
  if (!isJsonObject(schema) || !isJsonObject(schema.properties) || above.length === MAX_DEPTH) return;
  for (const [key, inner] of Object.entries(schema.properties)) {
    const keys = [...above, key.replaceAll(".", "\\.")];
    yield [keys.join("."), inner];
    yield* schemaPaths(inner, keys);
  }
}

/** The argument paths that the capabilities declare, each with the values that the catalog lists for it. */
export function argumentsOf(capabilities: Iterable<Capability>): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const { required_args, schema } of capabilities) {
    const required = required_args.map((key): [string, Json] => [key.replaceAll(".", "\\."), {}]);
    for (const [path, inner] of [...required, ...schemaPaths(schema, [])]) {
      const { enum: choices, type, format } = isJsonObject(inner) ? inner : {};
      const values = Array.isArray(choices) ? choices.map(String) : type === "boolean" ? ["true", "false"] : [];
      found.set(path, [...new Set([...(found.get(path) ?? []), ...values])]);
      if (/^ipv[46]$/.test(String(format)) || /(^|[._])(ip|cidr|address)$/.test(path)) {
        found.set(path + SCOPE_SUFFIX, Object.keys(SCOPE_SAMPLES));
      }
    }
  }
  return found;
}
