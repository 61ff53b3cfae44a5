import type { Gate } from "./gate";

// Next bundles its own copies of these modules, so the one gate is shared through the global object.
const SLOT = Symbol.for("countersign.gate");
const slots = globalThis as { [SLOT]?: Gate };

/** Set by the server on every request to the console, whatever the client sent. */
export const CLIENT_ADDRESS_HEADER = "x-countersign-client-address";

export function shareGate(gate: Gate): void {
  slots[SLOT] = gate;
}

export function currentGate(): Gate {
  const gate = slots[SLOT];
  if (!gate) throw new ReferenceError("The console runs only inside `countersign serve`.");
  return gate;
}
