import { randomBytes } from "node:crypto";
import { nowHex } from "./clock";

const POOL_SIZE = 4096;
let pool = Buffer.alloc(0);
let used = 0;

/** Secure random hex, drawn in bulk: one call into the generator costs as much as hashing a whole record. */
export function randomHex(bytes: number): string {
  if (used + bytes > pool.length) {
    pool = randomBytes(POOL_SIZE);
    used = 0;
  }
  return pool.toString("hex", used, (used += bytes));
}

/** 32 hex digits that begin with the time, so that new ones land at the end of an index. */
export function newId(): string {
  return nowHex() + randomHex(10);
}

/** The ids of one request (`dec_…`, `apr_…`, `evt_…`, `corr_…`) share their digits. Undefined for any other text. */
export function requestOf(id: string, prefix: "dec" | "apr" | "corr" | "chg" | "run"): string | undefined {
  return id.startsWith(`${prefix}_`) && /^[a-z]+_[0-9a-f]{32}$/.test(id) ? id.slice(-32) : undefined;
}
