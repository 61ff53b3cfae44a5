import clsx from "clsx";
import { Info, OctagonAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { TONE_CLASSES } from "@/components/ui/tone";
import type { Finding } from "@/lib/policy/analysis/finding";
import { counted } from "@/lib/policy/text";
import { SubjectLine } from "../subject-line";

const TITLES = {
  shadowed_rule: "Shadowed",
  redundant_rule: "Redundant",
  contradictory_tests: "Contradictory",
  skippable_rule: "Skippable",
  dead_glob: "Matches nothing",
  unknown_argument: "Unknown argument",
  broad_allow: "Broad",
  unknown_agent: "Unknown agent",
  invisible_character: "Invisible character",
};

const SEVERITIES = {
  error: { tone: "danger", icon: OctagonAlert },
  warning: { tone: "caution", icon: TriangleAlert },
  info: { tone: "neutral", icon: Info },
} as const;

export function FindingNote({ finding, action }: { finding: Finding; action?: ReactNode }): ReactNode {
  const { code, severity, message, capabilities, example } = finding;
  const { tone, icon: Icon } = SEVERITIES[severity];
  return (
    <div
      data-finding={code}
      className={clsx(
        "mt-1 flex flex-wrap items-start gap-2 rounded-md border px-2 py-1.5 text-xs leading-5",
        TONE_CLASSES[tone],
      )}
    >
      <Icon className="mt-0.5" />
      <div className="min-w-0 grow basis-40 wrap-anywhere">
        <strong className="font-semibold">{TITLES[code]}. </strong>
        <span className="text-ink">
          <MarkedText text={message} />
        </span>
        {example && (
          <p className="text-ink">
            For example: <SubjectLine subject={example} />
          </p>
        )}
        {capabilities && !capabilities.every((name) => message.includes(name)) && (
          <details className="text-ink">
            <summary className="min-h-6">All {counted(capabilities.length, "capability", "capabilities")}</summary>
            <code>{capabilities.join(", ")}</code>
          </details>
        )}
      </div>
      {action}
    </div>
  );
}
