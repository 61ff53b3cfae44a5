import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { Card } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import type { ChangeContent } from "@/lib/contracts/changes";

export type LoopSettingContent = Extract<ChangeContent, { kind: "executor" | "pattern_removal" }>;

export function LoopSettingChange({ content }: { content: LoopSettingContent }): ReactNode {
  const text = content.secret ? (
    <code className="wrap-anywhere">
      <MarkedText text={content.secret.text} />
    </code>
  ) : (
    <span className="text-muted">Shown only to admins, while the change waits</span>
  );
  if (content.kind === "pattern_removal") {
    return (
      <Card
        title={`Remove the vault pattern ${content.subject.name}`}
        description="In later runs, the model sees the real values that it matches"
      >
        <Facts>
          <Fact label="Pattern">{text}</Fact>
        </Facts>
      </Card>
    );
  }
  const { subject, secret, isReplacement } = content;
  return (
    <Card
      title={`${isReplacement ? "Replace the" : "Add an"} executor for ${subject.namespace}`}
      description="It receives the real arguments and the grant of every permitted call in this namespace"
    >
      <Facts>
        <Fact label="Kind">{subject.kind.toUpperCase()}</Fact>
        {/* On its own line, because a user name before an @ can make the address look like another host's. */}
        {secret && (
          <Fact label="Host">
            <code className="wrap-anywhere">{new URL(secret.text).host}</code>
          </Fact>
        )}
        <Fact label="Address">{text}</Fact>
      </Facts>
    </Card>
  );
}
