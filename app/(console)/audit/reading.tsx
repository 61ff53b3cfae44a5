import { ShieldAlert } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState } from "@/components/ui/empty-state";
import { isTampering } from "@/lib/contracts/problem";
import { orNotFound } from "../../or-not-found";

export interface QueryProps {
  searchParams: Promise<Record<string, string | string[]>>;
}

export async function queryOf({ searchParams }: QueryProps): Promise<URLSearchParams> {
  const given = Object.entries(await searchParams);
  return new URLSearchParams(given.flatMap(([name, values]) => [values].flat().map((value) => [name, value])));
}

/** Draws what was read. If the log is too damaged to read at all, the page says so rather than failing. */
export async function drawn<Value>(reading: Promise<Value>, draw: (value: Value) => ReactNode): Promise<ReactNode> {
  return orNotFound(reading).then(draw, (error: unknown) => {
    if (!isTampering(error)) throw error;
    return (
      <EmptyState icon={ShieldAlert} heading="h1" title="The log cannot be trusted">
        {error.message}
      </EmptyState>
    );
  });
}
