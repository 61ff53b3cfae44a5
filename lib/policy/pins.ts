import { checksOf, type Capability, type Namespace } from "./catalog";

/** Whether an admin wrote the entry, which may then be stricter than the tool's own schema. */
export function isHandWritten({ definition_digest, own_checks }: Capability): boolean {
  return definition_digest === undefined || own_checks === true;
}

/** `capability` with the pin of `source`, and the tool name that goes with it. */
function copyPin(capability: Capability, { definition_digest, sorted_digest, tool_name }: Capability): Capability {
  return { ...capability, definition_digest, sorted_digest, tool_name: capability.tool_name ?? tool_name };
}

/** A hand-written entry, held to the definition that `source` is pinned to. */
export function pinHandWritten(capability: Capability, source: Capability): Capability {
  return { ...copyPin(capability, source), own_checks: true };
}

function keepPin(entry: Capability, live: Capability | undefined): Capability {
  if (live?.definition_digest === undefined) return entry;
  if (entry.definition_digest === undefined) return pinHandWritten(entry, live);
  return entry.definition_digest === live.definition_digest && !entry.sorted_digest ? copyPin(entry, live) : entry;
}

/** Unless the file says, checks are the admin's if they were so before, or changed while the tool did not. */
function markingOwnChecks({ own_checks, ...entry }: Capability, live: Capability | undefined): Capability {
  const digest = entry.definition_digest;
  const isEdited = live !== undefined && live.definition_digest === digest && checksOf(live) !== checksOf(entry);
  const isOwn = own_checks ?? (digest !== undefined && (live?.own_checks || isEdited));
  return isOwn ? { ...entry, own_checks: true } : entry;
}

/** Importing a file must not amount to accepting whatever its tools have become, nor hand its checks to the next offer. */
export function keepingPins(live: readonly Namespace[], { name, capabilities }: Namespace): Namespace {
  const before = new Map(live.find((one) => one.name === name)?.capabilities.map((one) => [one.name, one]));
  const kept = capabilities.map((one) => keepPin(markingOwnChecks(one, before.get(one.name)), before.get(one.name)));
  return { name, capabilities: kept };
}
