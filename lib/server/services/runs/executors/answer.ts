import { parseStrictJson } from "@/lib/json/strict";
import type { Json } from "@/lib/json/value";

const MAX_ERROR_LENGTH = 2000;

/** JSON where it can be read faithfully. Anything else stays text, so that a 64-bit id keeps its digits. */
export function resultOf(text: string): Json {
  try {
    return parseStrictJson(text);
  } catch {
    return text;
  }
}

/** Cut between words, as the vault would not recognise half a value. */
export function excerptOf(text: string): string {
  if (text.length <= MAX_ERROR_LENGTH) return text.trim();
  return `${text.slice(0, MAX_ERROR_LENGTH).split(/[\s,]/).slice(0, -1).join(" ")} …`;
}
