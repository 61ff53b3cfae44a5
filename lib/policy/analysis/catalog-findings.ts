import { isJsonObject } from "@/lib/json/value";
import type { Capability } from "../catalog";
import { counted, quoted, series, suggestion } from "../text";
import type { Finding } from "./finding";
import type { Scene } from "./order-findings";
import { partsOf } from "./schema";

function argumentsOf({ required_args, schema }: Capability): string[] {
  const listed = partsOf([schema], schema).flatMap(({ properties }) =>
    isJsonObject(properties) ? Object.keys(properties) : [],
  );
  return [...required_args, ...listed];
}

export function deadGlob({ compiled: { index, rule }, catalog }: Scene): Finding {
  const glob = rule.match.capability;
  const message = `${quoted(glob)} matches no capability in the catalog.${suggestion(glob, catalog?.keys() ?? [])}`;
  return { code: "dead_glob", severity: "error", needsAcceptance: false, ruleIndex: index, message };
}

export function unknownArguments({ compiled, catalog, names }: Scene): Finding[] {
  const tested = new Set(
    compiled.tests.flatMap(({ field }) => (field.source === "args" ? field.keys.slice(0, 1) : [])),
  );
  if (!catalog || tested.size === 0) return [];
  const capabilities = names.flatMap((name) => catalog.get(name)?.capability ?? []);
  const known = new Set(capabilities.flatMap(argumentsOf));
  // Without a schema the catalog lists only required arguments, so this one may well be optional.
  const certain = capabilities.every(({ schema }) => isJsonObject(schema?.properties));
  return [...tested]
    .filter((key) => !known.has(key))
    .map((key) => {
      const hint = suggestion(key, known);
      const message = `The catalog lists no argument ${quoted(key)} for ${compiled.rule.match.capability}.${hint}`;
      return {
        code: "unknown_argument",
        severity: certain || hint ? "warning" : "info",
        needsAcceptance: false,
        ruleIndex: compiled.index,
        message,
      };
    });
}

/** An unconditional `allow` or `warn` whose glob says nothing of the action: `*`, `fw.*`. */
export function broadAllow({ compiled, catalog, names }: Scene, opened: (name: string) => boolean): Finding[] {
  const { effect, match } = compiled.rule;
  if (
    (effect !== "allow" && effect !== "warn") ||
    compiled.tests.length > 0 ||
    !/^([^.]*\.)?\*+$/.test(match.capability)
  )
    return [];
  const capabilities = catalog ? names.filter(opened) : [];
  const today =
    capabilities.length > 0
      ? `${counted(capabilities.length, "capability", "capabilities")} (${series(capabilities, "and")})`
      : "all that it matches";
  const message = `${quoted(match.capability)} opens ${today}, and any that is added later.`;
  return [
    {
      code: "broad_allow",
      severity: "warning",
      needsAcceptance: false,
      ruleIndex: compiled.index,
      message,
      capabilities,
    },
  ];
}
