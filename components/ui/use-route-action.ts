import { useRouter } from "next/navigation";
import type { Action, ActionFailure, ActionResult } from "@/lib/contracts/action";

/**
 * An action that posts to a `guardActionRoute` at `path`, and then redraws the page. Next sends a tab's server actions
 * one at a time, so this is for those that must not wait for another.
 */
export function useRouteAction<Input, Value = void>(path: string): Action<Input, Value> {
  const router = useRouter();
  return async (input) => {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(input) });
    if (!response.ok) {
      const { code, detail } = (await response.json()) as { code: ActionFailure["code"]; detail: string };
      return { ok: false, code, message: detail, details: [] };
    }
    const result = (await response.json()) as ActionResult<Value>;
    // A refusal often means that the state has changed, so it causes a redraw too.
    if (result.ok || result.code !== "unavailable") router.refresh();
    return result;
  };
}
