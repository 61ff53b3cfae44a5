import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { Problem } from "@/lib/contracts/problem";
import { decodeUtf8 } from "@/lib/json/strict";

/** A check found a fault. */
export const EXIT_FAULT = 1;
/** Bad usage or unreadable input. */
export const EXIT_USAGE = 2;

/** Above the longest policy or catalog, in any script. */
const MAX_FILE_MIB = 64;

export async function readTextFile(path: string): Promise<string> {
  try {
    const end = MAX_FILE_MIB * 2 ** 20;
    const bytes = await buffer(createReadStream(path, { end }));
    if (bytes.length > end) throw new Error(`It is larger than ${MAX_FILE_MIB} MiB.`);
    return decodeUtf8(bytes);
  } catch (error) {
    throw new Problem("invalid_request", `Cannot read ${path}: ${(error as Error).message}`);
  }
}

/** Collects a flag that may repeat. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** For work whose failures are the user's to mend, and need no stack trace. */
export async function asUsage<Result>(work: () => Result | Promise<Result>, prefix: string = ""): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw new Problem("invalid_request", prefix + (error as Error).message);
  }
}
