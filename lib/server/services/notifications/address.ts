// Where messages may go. Private and loopback addresses are allowed, because that is where self-hosted receivers live.
import ipaddr from "ipaddr.js";

const REFUSED_RANGES = new Set(["linkLocal", "unspecified", "multicast", "broadcast"]);
/** Cloud metadata services that lie outside the link-local ranges. */
const METADATA = ["100.100.100.200/32", "fd00:ec2::/32", "fd20:ce::254/128"].map((range) => ipaddr.parseCIDR(range));

/** IPv6 ranges that carry an IPv4 address, each with the byte at which it starts. */
const CARRIERS = Object.entries({
  "::ffff:0:0/96": 12,
  "::ffff:0:0:0/96": 12,
  "::/96": 12,
  "64:ff9b::/96": 12,
  "64:ff9b:1::/48": 12,
  "2002::/16": 2,
}).map(([range, start]) => ({ range: ipaddr.IPv6.parseCIDR(range), start }));

function unwrapped(address: ipaddr.IPv4 | ipaddr.IPv6): ipaddr.IPv4 | ipaddr.IPv6 {
  if (address.kind() === "ipv4" || address.range() === "loopback") return address;
  const start = CARRIERS.find(({ range }) => address.match(range))?.start;
  return start === undefined ? address : ipaddr.fromByteArray(address.toByteArray().slice(start, start + 4));
}

/** For an address as a resolver gives it. Anything else is refused. */
export function isRefusedAddress(text: string): boolean {
  const withoutZone = text.split("%")[0]!;
  if (!ipaddr.isValid(withoutZone)) return true;
  const address = unwrapped(ipaddr.parse(withoutZone));
  return (
    REFUSED_RANGES.has(address.range()) ||
    METADATA.some((range) => range[0].kind() === address.kind() && address.match(range))
  );
}

export function isLoopback(host: string): boolean {
  return host === "localhost" || (ipaddr.isValid(host) && ipaddr.process(host).range() === "loopback");
}

/** The host to connect to. URL parsing has already turned decimal, octal and hex addresses into the usual form. */
export function hostOf(url: string): string {
  return new URL(url).hostname.replace(/^\[(.*)\]$/, "$1");
}

/** A host typed on its own, in the form that `hostOf` gives. Undefined if it is more or less than a host. */
export function normalHost(typed: string): string | undefined {
  const url = `http://${typed.includes(":") && !typed.startsWith("[") ? `[${typed}]` : typed}`;
  return URL.canParse(url) && !/[/\\?#@]|\]./.test(typed) ? hostOf(url) : undefined;
}
