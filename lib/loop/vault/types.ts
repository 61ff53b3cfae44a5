import type { Scope } from "@/lib/policy/address";

/** More to hide. What `pattern` (RE2 syntax) matches becomes `NAME_1`, `NAME_2` and so on. */
export interface VaultPattern {
  /** Capital letters, digits and underscores, starting with a letter. */
  name: string;
  pattern: string;
}

export interface VaultEntry {
  /** Such as `IP_ADDRESS_1`. */
  token: string;
  /** A number where a secret-named field held one. */
  value: string | number;
  /** Of an address, or of a range that lies in one scope. */
  scope?: Scope;
}

/** A run keeps the patterns with which it started. */
export interface VaultSnapshot {
  patterns: VaultPattern[];
  /** In the order of issue. */
  entries: VaultEntry[];
  /** Kind and text of values that have no token, as so far they were only met inside longer ones. */
  parts?: [string, string][];
}

/** A stretch of text to hide. `kind` is its token without the number. */
export interface Span {
  start: number;
  end: number;
  kind: string;
}
