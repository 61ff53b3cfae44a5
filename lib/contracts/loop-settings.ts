import { z } from "zod";
import { identifier } from "./identifiers";

export const EXECUTOR_KINDS = ["http", "mcp"] as const;
export type ExecutorKind = (typeof EXECUTOR_KINDS)[number];

export const executorSchema = z.object({
  namespace: z.string().trim().pipe(identifier),
  kind: z.enum(EXECUTOR_KINDS),
  url: z
    .string()
    .trim()
    .max(2000)
    .pipe(z.url({ protocol: /^https?$/, error: "must be an http:// or https:// address" })),
});
export type Executor = z.infer<typeof executorSchema>;

export interface ExecutorView {
  namespace: string;
  kind: ExecutorKind;
  /** The rest of the address may hold a secret, and is never shown again. */
  origin: string;
  /** How many the catalog has in this namespace. */
  capabilities: number;
  revision: string;
}

export interface VaultPatternView {
  /** What its tokens begin with: `TICKET` gives `TICKET_1`. */
  name: string;
  /** A regular expression in RE2 syntax. */
  pattern: string;
  revision: string;
}
