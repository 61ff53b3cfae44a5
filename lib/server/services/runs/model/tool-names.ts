import { sha256Hex } from "#sha256";

const MAX_LENGTH = 64;
const HASH_LENGTH = 16;

/**
 * A capability as a function name that every provider takes: `fw.ban_ip` is `fw__ban_ip`. A name that could not be
 * read back ends in `---` and a digest instead, which no plain name holds, so two capabilities never share one.
 */
export function toolName(capability: string): string {
  const plain = capability.replace(".", "__");
  const isReadable = /^[A-Za-z][\w-]{0,63}$/.test(plain) && plain.replace("__", ".") === capability;
  if (isReadable && !plain.includes("---")) return plain;
  // Some providers want a letter first.
  const start = plain.replace(/[^\w-]/g, "_").replace(/^(?![A-Za-z])/, "t");
  return `${start.slice(0, MAX_LENGTH - HASH_LENGTH - 3)}---${sha256Hex(capability).slice(0, HASH_LENGTH)}`;
}

/** A name that was not offered is read as a plain one, for the loop to refuse. */
export function capabilityNamed(name: string, offered: readonly { capability: string }[]): string {
  const digested = name.includes("---") && offered.find(({ capability }) => toolName(capability) === name);
  if (digested) return digested.capability;
  return name.includes(".") ? name : name.replace("__", ".");
}
