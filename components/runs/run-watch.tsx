"use client";

import { useCallback, type ReactNode } from "react";
import { LiveBadge, useLive } from "@/components/live/live";

/** Redraws the page when the run or the approval that it waits for changes. Without an `id`, when any run does. */
export function RunWatch({ id, approvalId }: { id?: string; approvalId?: string | null }): ReactNode {
  useLive(
    useCallback(
      ({ run, approvals }) =>
        run ? (id ?? run) === run : Boolean(approvals?.items.some((item) => item.id === approvalId)),
      [id, approvalId],
    ),
  );
  return <LiveBadge />;
}
