import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import type { SetupProgress } from "@/lib/contracts/people";

const STEPS = [
  {
    step: "catalog",
    href: "/catalog",
    title: "Import a catalog",
    why: "It lists the tools that agents may ask for. Anything else is blocked.",
    button: "Open the catalog",
  },
  {
    step: "policy",
    href: "/policy",
    title: "Publish a policy",
    why: "Ordered rules allow, warn, ask a person or block. The first match wins.",
    button: "Write rules",
  },
  {
    step: "agent",
    href: "/connect",
    title: "Connect an agent",
    why: "Give it a key, and send its first request.",
    button: "Add an agent",
  },
] as const;

export function GettingStarted({ progress }: { progress: SetupProgress }): ReactNode {
  const next = STEPS.find(({ step }) => !progress[step]);
  return (
    <>
      <PageHeader
        title="Get started"
        description="Three steps, and the gate is ready. Until then, nothing gets through."
      />
      <Card flush className="max-w-3xl">
        <ol className="divide-y">
          {STEPS.map(({ step, href, title, why, button }, position) => (
            <li key={step} className="flex flex-wrap items-center gap-x-4 gap-y-3 p-4">
              <span className="flex size-7 items-center justify-center rounded-full bg-sunken text-xs font-semibold text-muted">
                {position + 1}
              </span>
              <div className="grow basis-56">
                <h2 className="font-semibold">{title}</h2>
                <p className="text-muted">{why}</p>
              </div>
              {progress[step] ? (
                <Badge tone="good" icon={CircleCheck}>
                  Done
                </Badge>
              ) : (
                <ButtonLink href={href} variant={step === next?.step ? "primary" : "secondary"}>
                  {button}
                </ButtonLink>
              )}
            </li>
          ))}
        </ol>
      </Card>
    </>
  );
}
