import ipaddr from "ipaddr.js";

function isWithin(address: string, ranges: readonly string[]): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.process(address);
  return ranges
    .map((range) => ipaddr.parseCIDR(range))
    .some((range) => parsed.kind() === range[0].kind() && parsed.match(range));
}

/** The nearest hop that is not a trusted proxy. Whatever lies beyond it in `X-Forwarded-For` is the client's own word. */
export function clientAddress(peer: string, forwardedFor: string, trustedProxies: readonly string[]): string {
  const hops = forwardedFor.split(",").map((hop) => hop.trim());
  let address = peer;
  while (isWithin(address, trustedProxies) && ipaddr.isValid(hops.at(-1) ?? "")) address = hops.pop()!;
  return address;
}
