"use client";

import { createContext, use, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";

/** An intention of up to this many characters is drawn whole. A larger one is drawn in parts, each on request. */
export const WHOLE_UP_TO = 20_000;

export const DrawnInParts = createContext(false);

/** How much to draw, and a function that raises it. */
export function useAllowance(initial: number): [number, () => void] {
  const [allowance, setAllowance] = useState(initial);
  return [use(DrawnInParts) ? allowance : Infinity, () => setAllowance(allowance * 5)];
}

export function Remainder({ count, unit, onShow }: { count: number; unit: string; onShow: () => void }): ReactNode {
  if (count <= 0) return null;
  return (
    <span className="my-1.5 flex flex-wrap items-center justify-between gap-2 rounded-md bg-caution-soft py-1 pr-1 pl-2.5 font-sans text-xs font-medium text-caution">
      {count.toLocaleString("en")} more {unit} not shown yet
      <Button size="small" onClick={onShow}>
        Show more
      </Button>
    </span>
  );
}
