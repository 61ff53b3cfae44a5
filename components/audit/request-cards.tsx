import { useMemo, type ReactNode } from "react";
import { IntentionView } from "@/components/intention/intention-view";
import { readIntention } from "@/components/intention/reading";
import { Card } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { Hash } from "@/components/ui/hash";
import { Notice } from "@/components/ui/notice";
import type { Story } from "./story";
import { FilterLink } from "./filter-link";

type Props = Pick<Story, "decision">;

export function Intention({ decision: { attachment, checks } }: Props): ReactNode {
  const canonical = attachment.state === "present" ? attachment.canonical : undefined;
  const view = useMemo(
    () => canonical && <IntentionView canonical={canonical} reading={readIntention(canonical)} />,
    [canonical],
  );
  if (view || !checks) return view;
  const { status, detail } = checks.intention;
  const title = status === "erased" ? "The intention has been erased" : "The intention cannot be shown";
  return (
    <Notice tone={status === "failed" ? "danger" : "neutral"} title={title}>
      {detail}
    </Notice>
  );
}

export function Identifiers({ decision }: Props): ReactNode {
  const { decision_id, inputs_digest, correlation } = decision.entry.record;
  const { correlation_id, trace_id } = correlation;
  return (
    <Card title="Identifiers">
      <Facts>
        <Fact label="Decision">
          <Hash value={decision_id} label="decision id" />
        </Fact>
        <Fact label="Intention">
          <Hash value={inputs_digest} label="intention hash" testId="intention-hash" />
        </Fact>
        <Fact label="Correlation">
          <FilterLink filter={{ correlation: correlation_id }}>
            <code className="text-code">{correlation_id}</code>
          </FilterLink>
        </Fact>
        {trace_id && (
          <Fact label="Trace">
            <FilterLink filter={{ trace: trace_id }}>
              <code className="text-code">{trace_id}</code>
            </FilterLink>
          </Fact>
        )}
      </Facts>
    </Card>
  );
}
