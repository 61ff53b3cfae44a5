import type { ReactNode } from "react";
import { Tabs } from "@/components/ui/tabs";

const TABS = {
  rules: { href: "/policy", label: "Rules" },
  versions: { href: "/policy/versions", label: "Versions" },
  changes: { href: "/policy/changes", label: "Changes" },
};

export function PolicyTabs({ current }: { current: keyof typeof TABS }): ReactNode {
  const tabs = Object.entries(TABS).map(([name, tab]) => ({ ...tab, isCurrent: name === current }));
  return <Tabs label="Policy" tabs={tabs} />;
}
