import { z } from "zod";
import type { LocatedError } from "@/lib/policy/parse";

/** A file's text, and the name by which messages refer to it. */
export const sourceFile = z.object({ name: z.string(), text: z.string() });
export type SourceFile = z.infer<typeof sourceFile>;

export function locate({ name }: SourceFile, errors: readonly LocatedError[]): string[] {
  return errors.map(({ line, column, message }) => `${name}:${line}:${column}: ${message}`);
}
