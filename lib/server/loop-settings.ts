import { z } from "zod";
import { duration } from "@/lib/contracts/duration";

export interface ModelSettings {
  url: string;
  name: string;
  apiKey: string | undefined;
  timeoutMs: number;
}

export interface LoopSettings {
  model: ModelSettings | undefined;
  toolTimeoutMs: number;
}

const timeout = duration.refine((ms) => ms > 0 && ms <= 3_600_000, "must be from 1s to 1h");

export const LOOP_VARIABLES = {
  COUNTERSIGN_LLM_URL: z
    .url({ protocol: /^https?$/, error: "must be an http:// or https:// address", abort: true })
    .transform((text) => new URL(text))
    .refine((url) => url.href === url.origin + url.pathname, "must hold no user name, password or query")
    .transform((url) => url.href.replace(/\/+$/, ""))
    .refine((url) => !url.endsWith("/completions"), "must stop before /chat/completions, usually at /v1")
    .optional(),
  COUNTERSIGN_LLM_MODEL: z.string().trim().optional(),
  COUNTERSIGN_LLM_API_KEY: z
    .string()
    .trim()
    .regex(/^[!-~]+$/, "must be the key alone, with no spaces")
    .optional(),
  COUNTERSIGN_LLM_TIMEOUT: timeout.prefault("2min"),
  COUNTERSIGN_TOOL_TIMEOUT: timeout.prefault("30s"),
};

/** What no variable shows alone. */
export function loopFaults(given: Record<string, string | undefined>): string[] {
  const [url, name, apiKey] = ["URL", "MODEL", "API_KEY"].map((part) => given[`COUNTERSIGN_LLM_${part}`]?.trim());
  const isHalfSet = (url || name || apiKey) && !(url && name);
  return isHalfSet ? ["A model needs both COUNTERSIGN_LLM_URL and COUNTERSIGN_LLM_MODEL."] : [];
}

export function loopSettingsFrom(given: z.output<z.ZodObject<typeof LOOP_VARIABLES>>): LoopSettings {
  const { COUNTERSIGN_LLM_URL: url, COUNTERSIGN_LLM_MODEL: name, COUNTERSIGN_LLM_API_KEY: apiKey } = given;
  const model = url && name ? { url, name, apiKey, timeoutMs: given.COUNTERSIGN_LLM_TIMEOUT } : undefined;
  return { model, toolTimeoutMs: given.COUNTERSIGN_TOOL_TIMEOUT };
}
