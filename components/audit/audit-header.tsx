import type { ReactNode } from "react";
import { PageHeader } from "@/components/ui/page-header";
import { Tabs } from "@/components/ui/tabs";

const TABS = {
  "/audit": "Log",
  "/audit/report": "Report",
  "/audit/feed": "SIEM feed",
  "/verify": "Verify a file",
};

export function AuditHeader({ current, actions }: { current: keyof typeof TABS; actions?: ReactNode }): ReactNode {
  return (
    <>
      <PageHeader
        title="Audit"
        description="Every decision and change, from a signed log that this browser checks."
        actions={actions}
      />
      <Tabs
        label="Audit"
        tabs={Object.entries(TABS).map(([href, label]) => ({ href, label, isCurrent: href === current }))}
      />
    </>
  );
}
