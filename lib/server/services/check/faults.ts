import type { CheckFault } from "@/lib/contracts/check";
import { isProblem, isTampering } from "@/lib/contracts/problem";

const MAX_LISTED = 20;

/** Whether an error says that the data is wrong, rather than that it could not be read. */
export function isFinding(error: unknown): error is Error {
  if (isProblem(error)) return isTampering(error);
  return error instanceof Error && error.name === "EvidenceError";
}

/** Counts every fault and keeps the earliest. */
export class Faults {
  readonly earliest: CheckFault[] = [];
  count = 0;

  add(code: CheckFault["code"], index: number | null, message: string): void {
    this.count++;
    const place = (fault: CheckFault): number => fault.index ?? Number.MAX_SAFE_INTEGER;
    this.earliest.push({ code, index, message });
    this.earliest.sort((left, right) => place(left) - place(right)).splice(MAX_LISTED);
  }

  /** Adds an error that is a finding, and throws any other. */
  addError(code: CheckFault["code"], index: number | null, error: unknown): void {
    if (!isFinding(error)) throw error;
    const message = error.message.replace(/^Integrity check failed: (.)/, (_, first: string) => first.toUpperCase());
    this.add(code, index, message);
  }
}
