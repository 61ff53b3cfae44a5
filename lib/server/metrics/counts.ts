import type { ProblemCode } from "@/lib/contracts/problem";

/** Counts since the process started. Plain numbers, which cost next to nothing until a scrape reads them. */
export class Counts<Label extends string> extends Map<Label, number> {
  add(label: Label, count = 1): void {
    this.set(label, (this.get(label) ?? 0) + count);
  }
}

export const refusals = new Counts<ProblemCode>();
export const jobFailures = new Counts<string>();
