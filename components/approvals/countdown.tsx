"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { useServerTime } from "@/components/live/server-clock";
import { formatDuration } from "./duration";

const URGENT_SECONDS = 60;

export function Countdown({ deadline, now }: { deadline: string; now: string }): ReactNode {
  const seconds = (Date.parse(deadline) - useServerTime(now)) / 1000;
  return (
    <span
      role="timer"
      title={deadline}
      className={clsx("font-medium whitespace-nowrap tabular-nums", seconds < URGENT_SECONDS && "text-danger")}
    >
      {seconds > 0 ? formatDuration(seconds) : "Expired"}
    </span>
  );
}
