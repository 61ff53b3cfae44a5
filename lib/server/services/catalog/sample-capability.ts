import type { Gate } from "../../gate";
import { type Actor, authorize } from "../actor";

/** A capability for a first request, if possible one that needs no arguments. Undefined while the catalog is empty. */
export async function sampleCapability({ log }: Gate, actor: Actor): Promise<string | undefined> {
  authorize(actor, "policy.read");
  const capabilities = [...(await log.configuration()).catalog];
  const simple = capabilities.find(
    ([, { capability }]) => !capability.required_args[0] && !capability.schema?.required,
  );
  return (simple ?? capabilities[0])?.[0];
}
