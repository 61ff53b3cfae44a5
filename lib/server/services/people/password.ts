import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { z } from "zod";
import { sha256Hex } from "#sha256";
import { MIN_PASSWORD_LENGTH } from "@/lib/contracts/people";

// One of OWASP's scrypt settings: 32 MiB and three passes.
const COST = { N: 2 ** 15, r: 8, p: 3 };

/** The hash of an account without a password. Checking it takes as long as any other, and never succeeds. */
export const NO_PASSWORD = ["scrypt", COST.N, COST.r, COST.p, "", Buffer.alloc(32).toString("base64url")].join("$");

/** Random hex digits, enough of them that a plain hash keeps a code secret. */
export const CODE_LENGTH = 20;

export const newPassword = z
  .string()
  .min(MIN_PASSWORD_LENGTH, `must have at least ${MIN_PASSWORD_LENGTH} characters`)
  .max(1024, "must have at most 1,024 characters");

function derive(password: string, salt: string, cost: typeof COST): Promise<Buffer> {
  return new Promise((resolve, reject) =>
    scrypt(password.normalize("NFKC"), salt, 32, { ...cost, maxmem: 256 * cost.N * cost.r }, (error, key) =>
      error ? reject(error) : resolve(key),
    ),
  );
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString("base64url");
  return ["scrypt", COST.N, COST.r, COST.p, salt, (await derive(password, salt, COST)).toString("base64url")].join("$");
}

/** A stored hash that accepts the same password only when `code` follows it. It replaces any earlier code. */
export function withCode(stored: string, code: string): string {
  return [...stored.split("$").slice(0, 6), sha256Hex(code)].join("$");
}

export function hasCode(stored: string): boolean {
  return stored.split("$").length > 6;
}

export function needsCode(stored: string | undefined, code: string): boolean {
  return stored !== undefined && stored === withCode(stored, code);
}

/** Takes as long without a stored hash as with one, so that timing does not tell which accounts exist. */
export async function verifyPassword(typed: string, stored: string | undefined): Promise<boolean> {
  const [, N = COST.N, r = COST.r, p = COST.p, salt = "", expected, codeHash] = stored?.split("$") ?? [];
  const password = codeHash ? typed.slice(0, -CODE_LENGTH) : typed;
  const derived = await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  if (codeHash && sha256Hex(typed.slice(-CODE_LENGTH)) !== codeHash) return false;
  return expected !== undefined && timingSafeEqual(derived, Buffer.from(expected, "base64url"));
}
