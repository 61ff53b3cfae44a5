import type { ReactNode } from "react";
import { Spinner } from "@/components/ui/progress";

/** Stands in for something of unknown height, and holds back what follows it, which would otherwise jump down. */
export function Pending({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="max-xl:min-h-dvh [&~*]:hidden">
      <Spinner>{children}</Spinner>
    </div>
  );
}
