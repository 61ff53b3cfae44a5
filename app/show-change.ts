import { refresh } from "next/cache";
import { redirect } from "next/navigation";
import { changePath, type Submitted } from "@/lib/contracts/changes";

/** Ends an action: on the change's page if it waits for a second admin, else at `path` or on the same page. */
export function showChange(result: Submitted, path?: string): void {
  refresh();
  if (result.status === "waiting") redirect(changePath(result.changeId));
  if (path) redirect(path);
}
