import { lookup } from "node:dns/promises";
import { once } from "node:events";
import type { LookupFunction } from "node:net";
import { isProblem, Problem } from "@/lib/contracts/problem";
import { isRefusedAddress } from "./address";

/**
 * Resolves a host and checks every address. A socket given the result connects to those very addresses, so the name
 * cannot point elsewhere between the check and the connection.
 */
export async function checkedLookup(host: string, signal: AbortSignal): Promise<LookupFunction> {
  signal.throwIfAborted();
  const aborted = once(signal, "abort").then(() => Promise.reject(signal.reason));
  const addresses = await Promise.race([lookup(host, { all: true }), aborted]);
  if (addresses.some(({ address }) => isRefusedAddress(address))) {
    throw new Problem("invalid_request", "That host has a link-local or otherwise reserved address, which is refused.");
  }
  const { address, family } = addresses[0]!;
  return (_host, { all }, answer) =>
    process.nextTick(() => (all ? answer(null, addresses) : answer(null, address, family)));
}

const LOOKUP_TIMEOUT_MS = 3000;

/** A name that does not resolve now may do so later, and is checked again at every connection. */
export async function refuseReserved(host: string): Promise<void> {
  await checkedLookup(host, AbortSignal.timeout(LOOKUP_TIMEOUT_MS)).catch((error: unknown) => {
    if (isProblem(error)) throw error;
  });
}
