import ipaddr from "ipaddr.js";

/** A span of IPv6 addresses. IPv4 lies at ::ffff:0:0/96, so both spellings of an address are one number. */
export type Range = { first: bigint; last: bigint };

const OCTET = "(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
const DOTTED_TAIL = new RegExp(`(?<=^|:)${OCTET}(?:\\.${OCTET}){3}$`);
const NOTATION = /^([\da-fA-F:.]{2,45})(?:\/(0|[1-9]\d{0,2}))?$/;
const IPV4_BASE = 0xffffn << 32n;

/** Only spellings that all programs read alike: no octal, no bare integer, no zone. */
export function parseRange(text: string): Range | undefined {
  const [, address, prefix] = NOTATION.exec(text) ?? [];
  if (address === undefined) return undefined;
  const width = address.includes(":") ? 128 : 32;
  const hostBits = prefix === undefined ? 0 : width - Number(prefix);
  const number = numberOf(address);
  if (number === undefined || hostBits < 0) return undefined;
  const hostMask = (1n << BigInt(hostBits)) - 1n;
  return { first: number & ~hostMask, last: number | hostMask };
}

function numberOf(address: string): bigint | undefined {
  const dotted = DOTTED_TAIL.exec(address)?.[0];
  const tail = BigInt(dotted?.split(".").reduce((sum, octet) => sum * 256 + Number(octet), 0) ?? 0);
  if (dotted === address) return IPV4_BASE | tail;
  const hex = dotted ? `${address.slice(0, -dotted.length)}0:0` : address;
  if (hex.includes(".") || !ipaddr.IPv6.isValid(hex)) return undefined;
  return ipaddr.IPv6.parse(hex).parts.reduce((sum, part) => (sum << 16n) | BigInt(part), 0n) | tail;
}

export function formatAddress(number: bigint): string {
  const digits = BigInt.asUintN(128, number).toString(16).padStart(32, "0");
  return ipaddr.process(digits.replace(/.{4}(?!$)/g, "$&:")).toString();
}

export function contains(outer: Range, inner: Range): boolean {
  return outer.first <= inner.first && inner.last <= outer.last;
}

function overlaps(left: Range, right: Range): boolean {
  return left.first <= right.last && right.first <= left.last;
}

/** An address in each scope. */
export const SCOPE_SAMPLES = {
  loopback: "127.0.0.1",
  link_local: "169.254.0.1",
  private: "10.0.0.1",
  public: "1.2.3.4",
  reserved: "192.0.2.1",
};
export type Scope = keyof typeof SCOPE_SAMPLES;

/** From IANA's special-purpose registries. A block comes before any block that contains it. */
const BLOCKS = (
  [
    ["loopback", "127.0.0.0/8 ::1"],
    ["link_local", "169.254.0.0/16 fe80::/10"],
    ["private", "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10 fc00::/7"],
    ["reserved", "0.0.0.0/8 192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24"],
    ["reserved", "224.0.0.0/3 2001::/23 2001:db8::/32 2002::/16 3fff::/20"],
    ["public", "0.0.0.0/0 2000::/3"],
    ["reserved", "::/0"],
  ] as const
).flatMap(([scope, blocks]) => blocks.split(" ").map((block) => ({ scope, ...(parseRange(block) as Range) })));

/** Undefined for what is no address, and for a range that spans several scopes. */
export function scopeOf(text: string): Scope | undefined {
  const range = parseRange(text);
  const block = range && BLOCKS.find((one) => overlaps(one, range));
  return range && block && contains(block, range) ? block.scope : undefined;
}
