import type { ReactNode } from "react";
import { SimulationNotice } from "@/components/runs/simulation-notice";
import { gateForRequest } from "@/lib/server/auth/guards";

export default async function RunsLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return (
    <>
      <SimulationNotice text={(await gateForRequest()).settings.loopNotice} />
      {children}
    </>
  );
}
