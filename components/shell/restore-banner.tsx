import { History } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { type PendingRestore, RESTORE_CHECKLIST } from "@/lib/contracts/restore";

interface RestoreBannerProps {
  restore: PendingRestore | undefined;
  /** Admins get the checklist. Other people cannot open its pages. */
  isAdmin: boolean;
}

export function RestoreBanner({ restore, isAdmin }: RestoreBannerProps): ReactNode {
  if (!restore) return null;
  const { restoredAt, takenAt } = restore;
  const title = takenAt ? "This installation was restored from a backup" : "This installation was rolled back";
  return (
    <Notice tone="caution" icon={History} title={title}>
      <p>
        {takenAt ? (
          <>
            Every change since <Time at={takenAt} /> was undone
          </>
        ) : (
          "Recent changes were undone"
        )}{" "}
        at <Time at={restoredAt} />. Agents are frozen, and notifications and checkpoint posts are paused, until an
        admin resumes all agents. {isAdmin ? "Check these first:" : "Approvals that were open may have run."}
      </p>
      {isAdmin && (
        <ul className="mt-1 list-disc pl-4">
          {RESTORE_CHECKLIST.map(({ topic, href, task }) => (
            <li key={topic}>
              <Link href={href} className="font-medium underline">
                {topic}
              </Link>
              : {task}
            </li>
          ))}
        </ul>
      )}
    </Notice>
  );
}
