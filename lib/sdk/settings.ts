import { CountersignError } from "./errors";

function invalid(message: string): CountersignError {
  return new CountersignError("invalid_settings", message);
}

/** The server's address, with no final slash. There is no default: a key is sent only where it was meant to go. */
export function serverUrl(given: string | undefined = process.env.COUNTERSIGN_URL): string {
  if (!given?.trim()) throw invalid("Set COUNTERSIGN_URL to the address of your Countersign server.");
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw invalid("COUNTERSIGN_URL must be an address that starts with http:// or https://.");
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}

export function apiKeyOf(given: string | undefined = process.env.COUNTERSIGN_API_KEY): string {
  const key = given?.trim();
  if (!key) throw invalid("Set COUNTERSIGN_API_KEY to an agent's key, from the console or `countersign agent add`.");
  if (!/^[\w-]+$/.test(key))
    throw invalid("COUNTERSIGN_API_KEY holds a quote, space or other character that no key has.");
  return key;
}
