import type { ReactNode } from "react";
import { CodeBlock } from "@/components/ui/code-block";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Tabs } from "@/components/ui/tabs";
import { type ConnectChoices, connectPath } from "./location";
import { sampleOf, type Stack, STACKS } from "./snippets";

interface SnippetStepProps {
  choices: ConnectChoices;
  stack: Stack;
  /** Undefined while the catalog is empty. */
  capability: string | undefined;
  url: string;
  /** Notices about the chosen agent. */
  children: ReactNode;
}

export function SnippetStep({ choices, stack, capability, url, children }: SnippetStepProps): ReactNode {
  const tabs = STACKS.map(({ id, label }) => ({
    href: connectPath({ ...choices, stack: id }),
    label,
    isCurrent: id === stack.id,
  }));
  return (
    <>
      <div className="px-1.5">
        <Tabs label="Stack" tabs={tabs} keepScroll />
      </div>
      <div className="flex flex-col gap-4 p-4">
        {children}
        {!capability && (
          <Notice>
            The catalog is empty, so requests will arrive and be blocked until you{" "}
            <Link href="/catalog" className="link">
              list your tools
            </Link>
            .
          </Notice>
        )}
        {stack.snippets(sampleOf(url, capability, choices.host)).map(({ says, label, text }) => (
          <div key={label} className="flex flex-col gap-2">
            <p className="text-muted">{says}</p>
            <CodeBlock text={text} label={label} testId={`snippet-${label}`} />
          </div>
        ))}
      </div>
    </>
  );
}
