import type { ReactNode } from "react";
import { NotFound } from "@/components/shell/dead-ends";
import { Standalone } from "@/components/shell/standalone";

export default function NotFoundPage(): ReactNode {
  return (
    <Standalone>
      <NotFound />
    </Standalone>
  );
}
