import type { ReactNode } from "react";
import { PageHeader } from "@/components/ui/page-header";
import { Tabs } from "@/components/ui/tabs";

const TABS = {
  runs: { href: "/runs", label: "Runs" },
  executors: { href: "/runs/executors", label: "Executors" },
  patterns: { href: "/runs/patterns", label: "Vault patterns" },
};

interface RunsHeaderProps {
  /** Undefined for someone who may open no other tab. */
  tab: keyof typeof TABS | undefined;
  actions?: ReactNode;
}

export function RunsHeader({ tab, actions }: RunsHeaderProps): ReactNode {
  const tabs = Object.entries(TABS).map(([name, each]) => ({ ...each, isCurrent: name === tab }));
  return (
    <>
      <PageHeader
        title="Runs"
        description="A model works on a request with tokens in place of real values, and every step passes the gate."
        actions={actions}
      />
      {tab && <Tabs label="Runs" tabs={tabs} />}
    </>
  );
}
