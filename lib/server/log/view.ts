import { Problem } from "@/lib/contracts/problem";
import type { Db } from "../db/database";
import type { Keys } from "../keys";
import type { Head } from "./head";

/** The log as of one checked head. Everything read through it is proved against that head. */
export interface LogView {
  readonly db: Db;
  readonly keys: Keys;
  readonly head: Head;
  /** The database's clock when the head was read. */
  readonly now: string;
}

export function integrityFailure(message: string): Problem {
  return new Problem("integrity_failure", `Integrity check failed: ${message}`);
}
