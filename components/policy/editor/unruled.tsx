import { Plus } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { Card } from "@/components/ui/card";
import type { Namespace } from "@/lib/policy/catalog";
import type { Policy } from "@/lib/policy/policy";
import { counted } from "@/lib/policy/text";
import { VirtualList } from "../virtual-list";
import { useTask } from "../worker/use-task";
import { IconButton } from "./icon-button";

interface UnruledProps {
  policy: Policy;
  namespaces: readonly Namespace[];
  onAdd: (capability: string) => void;
}

/** What the draft leaves to the default. The catalog's page shows the same for the live rules. */
export function Unruled({ policy, namespaces, onAdd }: UnruledProps): ReactNode {
  const input = useMemo(() => ({ policy, namespaces }), [policy, namespaces]);
  const { output: names } = useTask("unruled", input);
  if (!names?.length) return null;
  return (
    <Card
      flush
      title={`${counted(names.length, "capability", "capabilities")} without a rule`}
      description="The default blocks every request for these."
    >
      <VirtualList label="Capabilities without a rule" items={names}>
        {(name) => (
          <div className="flex items-center justify-between gap-3 px-3 py-1 sm:px-4">
            <code className="min-w-0 text-code wrap-anywhere">{name}</code>
            <IconButton icon={Plus} label={`Add a rule for ${name}`} onClick={() => onAdd(name)} />
          </div>
        )}
      </VirtualList>
    </Card>
  );
}
