import { suggestion } from "@/lib/policy/text";

const PREFIX = "COUNTERSIGN_";
/** Read by the SDK and by the tests, which often share a shell with the server. */
const OF_OTHER_PROGRAMS = /^COUNTERSIGN_(API_KEY|TEST_\w+)$/;
/** Kubernetes sets these for each service whose name begins with countersign. */
const SERVICE_LINK = /_SERVICE_(HOST|PORT\w*)=|_PORT_\d+_(TCP|UDP)\w*=|_PORT=(tcp|udp):/;

/** A slip of a real name is a fault: its default would quietly be used. Other strangers may be someone else's. */
export function strangeNames(
  given: Record<string, string | undefined>,
  known: readonly string[],
): { faults: string[]; unknown: string[] } {
  const found = { faults: [] as string[], unknown: [] as string[] };
  const prefixed = known.filter((name) => name.startsWith(PREFIX));
  for (const [name, value] of Object.entries(given)) {
    if (known.includes(name) || OF_OTHER_PROGRAMS.test(name) || SERVICE_LINK.test(`${name}=${value}`)) continue;
    const isOurs = name.startsWith(PREFIX);
    const hint = suggestion(name, prefixed) || (isOurs && suggestion(name.slice(PREFIX.length), known));
    if (hint) found.faults.push(`${name} is not a setting.${hint}`);
    else if (isOurs) found.unknown.push(name);
  }
  return found;
}
