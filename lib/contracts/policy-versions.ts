import type { Policy } from "@/lib/policy/policy";

export interface VersionSummary {
  version: number;
  digest: string;
  ruleCount: number;
  /** As the log names actors: `user:EMAIL` or `operator`. */
  author: string;
  publishedAt: string;
  logIndex: number;
  note: string | null;
  /** The second admin's part, if it took one. */
  approval: { changeId: string; by: string } | null;
  /** The version that this one rolled back to. */
  restores: number | null;
}

export interface Version extends VersionSummary {
  /** The file as its author wrote it. */
  source: string;
  policy: Policy;
}

export function versionPath(version: number): string {
  return `/policy/versions/${version}`;
}

export function comparePath(from: number, to: number): string {
  return `/policy/versions/compare?from=${from}&to=${to}`;
}
