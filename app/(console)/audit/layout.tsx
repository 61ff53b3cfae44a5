import type { ReactNode } from "react";
import { SearchMemory } from "@/components/audit/search-memory";

export default function AuditLayout({ children }: { children: ReactNode }): ReactNode {
  return <SearchMemory>{children}</SearchMemory>;
}
