import { unstable_rethrow as rethrowNavigation } from "next/navigation";
import type { Action, ActionResult } from "@/lib/contracts/action";

/** Calls a server action. A lost connection becomes a failure to show, so that the page and its input survive. */
export async function callAction<Input, Value>(
  action: Action<Input, Value>,
  input: Input,
): Promise<ActionResult<Value>> {
  try {
    return await action(input);
  } catch (error) {
    rethrowNavigation(error);
    const message = "No answer came from the server, so this may or may not have happened. Check, then try again.";
    return { ok: false, code: "unavailable", message, details: [] };
  }
}
