import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { Card } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { OutcomeBadge, StateBadge } from "@/components/ui/status";
import { Time } from "@/components/ui/time";
import { bareName } from "@/lib/evidence/actor";
import { EntryText } from "./entry-parts";
import { FilterLink } from "./filter-link";
import { inWords, nameOf } from "./sentence";
import type { Story } from "./story";

const OUTCOMES: Record<Story["outcome"], string> = {
  succeeded: "It ran and succeeded, by the agent’s report.",
  failed: "It ran and failed, by the agent’s report.",
  unknown: "Outcome unknown: it was cleared to run, and the agent has reported nothing.",
  not_run: "It has not been cleared to run.",
};

function Voters({ story: { approval }, verdict }: { story: Story; verdict: "approve" | "reject" }): ReactNode {
  const votes = approval?.votes.filter((vote) => vote.verdict === verdict) ?? [];
  return (
    votes.length > 0 && (
      <Fact label={verdict === "approve" ? "Approved by" : "Rejected by"}>
        {votes.map(({ actor, at, groups }) => (
          <p key={actor}>
            <FilterLink filter={{ person: nameOf(actor) }}>
              <MarkedText text={nameOf(actor)} />
            </FilterLink>{" "}
            <span className="text-code text-muted">
              {groups.length > 0 && `(${groups.join(", ")}) `}at <Time at={at} />
            </span>
          </p>
        ))}
      </Fact>
    )
  );
}

/** Who asked for what, under which rule, who let it, and what came of it. */
export function StorySummary({ story }: { story: Story }): ReactNode {
  const { decision, approval, outcome } = story;
  const { actor, capability, record } = decision.entry;
  const agent = bareName(actor);
  const [rule] = record.matched_rule_ids;
  return (
    <Card title="In short">
      <Facts>
        <Fact label="Request">
          <FilterLink filter={{ capability }}>{capability}</FilterLink> by agent{" "}
          <FilterLink filter={{ agent }}>
            <MarkedText text={agent} />
          </FilterLink>
          <EntryText entry={decision} />
        </Fact>
        <Fact label="Decision">
          <OutcomeBadge outcome={record.decision} />{" "}
          {rule ? (
            <>
              by rule <FilterLink filter={{ rule }}>{rule}</FilterLink>
            </>
          ) : (
            `(${record.reason_codes.map(inWords).join(", ")})`
          )}{" "}
          under policy version {record.policy_version}
        </Fact>
        <Voters story={story} verdict="approve" />
        <Voters story={story} verdict="reject" />
        {approval && (
          <Fact label="Approval">
            <StateBadge state={approval.state} />
          </Fact>
        )}
        <Fact label="Outcome">{OUTCOMES[outcome]}</Fact>
      </Facts>
    </Card>
  );
}
