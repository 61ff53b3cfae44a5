import type {
  CapabilityDetail,
  CapabilityRow,
  CatalogFilter,
  CatalogPage,
  DefaultShare,
} from "@/lib/contracts/catalog";
import { Problem } from "@/lib/contracts/problem";
import type { Namespace } from "@/lib/policy/catalog";
import { type Coverage, coverage } from "@/lib/policy/coverage";
import { findSchemaIssues } from "@/lib/policy/schema/issues";
import { series } from "@/lib/policy/text";
import type { Gate } from "../../gate";
import type { Configuration } from "../../log/configuration";
import { type Actor, authorize } from "../actor";

const PAGE = 100;
const MAX_RULES_SHOWN = 200;
const MAX_ARGUMENTS_NAMED = 3;
const MAX_DESCRIPTION_LENGTH = 200;

function defaultShare({ ruleIndexes, fallsToDefault }: Coverage): DefaultShare {
  if (!fallsToDefault) return "none";
  return ruleIndexes.length > 0 ? "some" : "all";
}

const listings = new WeakMap<Configuration, { row: CapabilityRow; words: string }[]>();

/** Made once for each configuration, so that a keystroke in the search field costs one pass over strings. */
function listingOf(configuration: Configuration): { row: CapabilityRow; words: string }[] {
  const known = listings.get(configuration);
  if (known) return known;
  const { catalog, policy } = configuration;
  const listing = coverage(catalog, policy.compiled).map((covered) => {
    const { capability: name, ruleIndexes } = covered;
    const { description = "", tool_name = "", required_args, schema } = catalog.get(name)!.capability;
    const row = {
      name,
      description: description.slice(0, MAX_DESCRIPTION_LENGTH).toWellFormed(),
      takes: series(required_args, "and", MAX_ARGUMENTS_NAMED) || (schema === undefined ? "" : "By its schema"),
      ruleCount: ruleIndexes.length,
      effects: [...new Set(ruleIndexes.map((index) => policy.document.rules[index]!.effect))],
      toDefault: defaultShare(covered),
    };
    return { row, words: `${name} ${tool_name} ${description}`.toLowerCase() };
  });
  listing.sort((left, right) => (left.row.name < right.row.name ? -1 : 1));
  listings.set(configuration, listing);
  return listing;
}

export async function browseCatalog({ log }: Gate, actor: Actor, filter: CatalogFilter = {}): Promise<CatalogPage> {
  authorize(actor, "policy.read");
  const configuration = await log.configuration();
  const { search = "", namespace, toDefault, after = "" } = filter;
  const wanted = search.toLowerCase().split(/\s+/);
  const listing = listingOf(configuration);
  const matches = listing.filter(
    ({ row, words }) =>
      (!namespace || row.name.startsWith(`${namespace}.`)) &&
      (!toDefault || row.toDefault === toDefault) &&
      wanted.every((word) => words.includes(word)),
  );
  const rest = matches.map(({ row }) => row).filter(({ name }) => name > after);
  return {
    namespaces: configuration.namespaces
      .map(({ name, capabilities }) => ({ name, capabilityCount: capabilities.length }))
      .filter(({ capabilityCount }) => capabilityCount > 0),
    unruledCount: listing.filter(({ row }) => row.toDefault === "all").length,
    matchCount: matches.length,
    rows: rest.slice(0, PAGE),
    next: rest.length > PAGE ? rest[PAGE - 1]!.name : null,
  };
}

export async function readCapability(
  { log }: Gate,
  actor: Actor,
  { name }: { name: string },
): Promise<CapabilityDetail> {
  authorize(actor, "policy.read");
  const { catalog, policy } = await log.configuration();
  const entry = catalog.get(name);
  if (!entry) throw new Problem("not_found", "The catalog has no such capability.");
  const covered = coverage(new Map([[name, entry]]), policy.compiled)[0]!;
  const { ruleIndexes } = covered;
  return {
    name,
    capability: entry.capability,
    schemaIssues: findSchemaIssues(entry.capability.schema ?? {}),
    rules: ruleIndexes.slice(0, MAX_RULES_SHOWN).map((index) => ({ index, rule: policy.document.rules[index]! })),
    ruleCount: ruleIndexes.length,
    toDefault: defaultShare(covered),
  };
}

export function namespaceNamed(namespaces: readonly Namespace[], wanted: string): Namespace {
  const found = namespaces.find(({ name, capabilities }) => name === wanted && capabilities.length > 0);
  if (!found) throw new Problem("not_found", "The catalog has no such namespace.");
  return found;
}

export async function readNamespaces({ log }: Gate, actor: Actor): Promise<readonly Namespace[]> {
  authorize(actor, "policy.read");
  return (await log.configuration()).namespaces;
}
