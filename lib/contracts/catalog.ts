import type { Capability } from "@/lib/policy/catalog";
import type { CatalogChange } from "@/lib/policy/catalog-change";
import type { Rule } from "@/lib/policy/policy";
import type { SchemaIssue } from "@/lib/policy/schema/issues";
import type { Outcome } from "./outcome";

export interface CatalogPreview {
  effects: CatalogChange[];
  /** Whether the import would wait for a second admin. */
  waits: boolean;
  previewedAt: number;
}

/** How much of a capability falls to the default block. */
export type DefaultShare = "all" | "some" | "none";

export interface CapabilityRow {
  name: string;
  description: string;
  /** A few words on the arguments that it takes. */
  takes: string;
  ruleCount: number;
  /** Those of its rules, each once, in the rules' order. */
  effects: Outcome[];
  toDefault: DefaultShare;
}

export interface CatalogPage {
  namespaces: { name: string; capabilityCount: number }[];
  /** The whole catalog's, whatever the filter. */
  unruledCount: number;
  matchCount: number;
  rows: CapabilityRow[];
  /** The `after` of the next page. */
  next: string | null;
}

export interface CapabilityDetail {
  name: string;
  capability: Capability;
  /** The keywords of its schema that cannot be applied as written. */
  schemaIssues: SchemaIssue[];
  /** The first of the rules that can decide it. */
  rules: { index: number; rule: Rule }[];
  ruleCount: number;
  toDefault: DefaultShare;
}

/** Undefined for a name that no catalog can hold. */
export function splitName(fullName: string): { namespace: string; name: string } | undefined {
  const dot = fullName.indexOf(".");
  if (dot < 1 || dot === fullName.length - 1) return undefined;
  return { namespace: fullName.slice(0, dot), name: fullName.slice(dot + 1) };
}

/** Names may hold slashes and dots, so they travel in the query. */
export function capabilityPath(name: string): string {
  return `/catalog/capability?${new URLSearchParams({ name })}`;
}

export type CatalogFilter = {
  /** Words, all of which must be in the name or the description. */
  search?: string;
  namespace?: string;
  toDefault?: string;
  /** The last name of the previous page. */
  after?: string;
};

export function catalogPath(filter: CatalogFilter): string {
  const given = Object.entries(filter).filter(([, value]) => value);
  return given.length > 0 ? `/catalog?${new URLSearchParams(given)}` : "/catalog";
}

export interface CatalogImport {
  files: { name: string; text: string }[];
  note?: string;
  previewedAt?: number;
}
