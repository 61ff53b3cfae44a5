// IP and MAC addresses, and hashes. Each expression is bounded or starts only where a run starts, so time is linear.
import { parseRange } from "@/lib/policy/address";
import type { FieldKind } from "./names";
import { spanAt, spansOf } from "./spans";
import type { Span } from "./types";

/** A fifth number is a port, as tcpdump writes it. With more, or after a lone `v`, it is an OID or a version. */
const IPV4 = /(?<!\d|\d\.|\bv)\d{1,3}(?:(?:\.|\[\.\])\d{1,3}){3}(?!\d|\.\d{1,5}\.\d)/g;
const IPV6 = /(?<![a-z\d])[\da-f]{0,4}(?::[\da-f]{0,4}){2,8}(?:(?:\.\d{1,3}){3})?/gi;
const PREFIX_LENGTH = /\/\d{1,3}(?!\w|\.\d)/y;
const BYTES = /(?<![a-z\d])(?:[\da-f]{1,2}(?::[\da-f]{1,2}){5,63}|[\da-f]{2}(?:-[\da-f]{2}){5,63})(?![\da-f])/gi;
const DOTTED_MAC = /(?<![a-z\d])[\da-f]{4}\.[\da-f]{4}\.[\da-f]{4}(?![a-z\d])/gi;
const HEX_HASH = /(?<![\da-f])[\da-f]{32}[\da-f]*/gi;
const ENCODED_HASH =
  /\bsha(?:1|256|384|512)[:-](?![\da-f]{32})[a-z\d+/]{27,88}={0,2}|\$(?:[156y]|2[abxy]|apr1|argon2(?:id|i|d)|scrypt|pbkdf2[\w-]{0,10})\$[\w./$=,+]{19,300}[\w./=+]/gi;

/** `release` and `build` are verbs too, as in "release 203.0.113.9". */
const VERSION_NOUN = String.raw`(?:(?<![A-Za-z])(?:[Vv]ersions?|VERSIONS?|[Vv]er\.?|[Ff]irmware|[Rr]evision|(?:latest|new|current|stable|in|of|since) (?:release|build)|(?:[Rr]elease|[Bb]uild)(?=\\*["']? ?[:=]))|(?<=[a-z])Versions?)`;
/** The text before a version. `to` and `from` also precede an address, as in "fetched the version from 10.0.0.5". */
const VERSION_LABEL = new RegExp(
  [
    String.raw`${VERSION_NOUN}(?: (?:is|was|number))?(?: |[ \t"'\\]{0,12}[:=>([][\s"'\\>([]{0,12}| ["'])$`,
    String.raw`[Vv]ersion from [\d.]{1,15} to $|[Vv]ersions [\d.]{1,15}(?:,| and| or) $`,
    String.raw`\b(?:[Uu]pgrad|[Dd]owngrad|[Uu]pdat|[Bb]ump|[Cc]hang|[Ss]et)\w* (?:\w+ ){0,2}version to $`,
  ].join("|"),
);
const VERSION_CONTEXT_LENGTH = 50;

function isVersion(text: string, index: number, length: number, field: FieldKind): boolean {
  const before = text.slice(Math.max(0, index - VERSION_CONTEXT_LENGTH), index);
  const after = text.slice(index + length, index + length + VERSION_CONTEXT_LENGTH);
  // A version has no port and no prefix length.
  if (/^[:/]\d/.test(after)) return false;
  if (field === "VERSION" && index === 0) return true;
  return VERSION_LABEL.test(before) || (/[Vv]ersion from $/.test(before) && /^ to \d/.test(after));
}

export function findAddresses(text: string, field: FieldKind): Span[] {
  const spans: Span[] = [];
  for (const { 0: address, index } of text.matchAll(IPV4)) {
    const isAddress =
      address.match(/\d+/g)!.every((part) => Number(part) < 256) && !isVersion(text, index, address.length, field);
    if (isAddress) spans.push(withPrefix(text, index, address));
  }
  for (const { 0: bytes, index } of text.matchAll(BYTES)) {
    spans.push(spanAt(index, bytes.length, bytes.length < 24 ? "MAC_ADDRESS" : "HASH"));
  }
  for (const { 0: run, index } of text.matchAll(IPV6)) {
    const address = ipv6Opening(run, text.charAt(index + run.length));
    const span = address && withPrefix(text, index, address);
    if (span && span.end - span.start > "::".length) spans.push(span);
  }
  return spans.concat(
    spansOf(text, DOTTED_MAC, "MAC_ADDRESS"),
    spansOf(text, HEX_HASH, "HASH"),
    spansOf(text, ENCODED_HASH, "HASH"),
  );
}

/** The address with which a run starts, without a port or a colon that follows it. */
function ipv6Opening(run: string, next: string): string | undefined {
  const colons = run.split(":").length - 1;
  if (run.startsWith(":::") || (colons < 6 && !run.includes("::"))) return undefined;
  const shorter = run.slice(0, run.lastIndexOf(":"));
  // With a letter after it, a run as short as `a::b` is part of a name in a program.
  const isCutShort = /\d/.test(next) || (colons === 2 && /[a-z]/i.test(next));
  return (isCutShort ? [shorter] : [run, shorter]).find(parseRange);
}

/** Only a network is a range. In `10.0.0.5/24` and `10.0.0.5/32` the address keeps its own token. */
function withPrefix(text: string, start: number, address: string): Span {
  PREFIX_LENGTH.lastIndex = start + address.length;
  const range = address + (PREFIX_LENGTH.exec(text)?.[0] ?? "");
  const network = range === address ? undefined : parseRange(range);
  return network && network.first < network.last && network.first === parseRange(address)?.first
    ? spanAt(start, range.length, "IP_RANGE")
    : spanAt(start, address.length, "IP_ADDRESS");
}
