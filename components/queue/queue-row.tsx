import clsx from "clsx";
import { memo, type ReactNode } from "react";
import { Countdown } from "@/components/approvals/countdown";
import { Preview } from "@/components/approvals/preview";
import { StateBadge } from "@/components/ui/status";
import { RowLink, Td, Tr } from "@/components/ui/table";
import { isOpen } from "@/lib/approval/machine";
import { ANY_REVIEWER } from "@/lib/approval/routing";
import type { QueueItem } from "@/lib/contracts/queue";

/** Runs down the side of like requests, to show where their group ends. */
export const GROUP_EDGE = "*:first:shadow-[inset_3px_0_var(--color-accent)]";

export type Select = (ids: string[], isSelected: boolean) => void;

interface TickProps {
  label: string;
  isTicked: boolean;
  isDisabled: boolean;
  onChange: (isTicked: boolean) => void;
}

/** The label fills the cell, so that a thumb can hit it. */
export function Tick({ label, isTicked, isDisabled, onChange }: TickProps): ReactNode {
  return (
    <td className="relative">
      <label className="absolute inset-0 z-10 flex items-center justify-center pl-1">
        <input
          type="checkbox"
          aria-label={label}
          className="size-4 accent-accent-solid"
          checked={isTicked}
          disabled={isDisabled}
          onChange={(event) => onChange(event.target.checked)}
        />
      </label>
    </td>
  );
}

interface QueueRowProps {
  item: QueueItem;
  now: string;
  query: string;
  /** It has left the list, and only keeps its place while the pointer is near. */
  isGone: boolean;
  isGrouped: boolean;
  showsState: boolean;
  isSelected: boolean;
  select: Select | undefined;
}

export const QueueRow = memo(function QueueRow({
  item,
  now,
  query,
  isGone,
  isGrouped,
  showsState,
  isSelected,
  select,
}: QueueRowProps): ReactNode {
  const { id, state, agent, capability, ruleId, asked, deadline } = item;
  return (
    <Tr data-request={id} className={clsx(isGrouped && GROUP_EDGE, isSelected && "bg-accent-soft")}>
      {select && (
        <Tick
          label={`Select ${capability} from ${agent}`}
          isTicked={isSelected}
          isDisabled={isGone}
          onChange={(isTicked) => select([id], isTicked)}
        />
      )}
      <Td className="wrap-anywhere">
        <div className="flex flex-wrap items-baseline gap-x-2">
          <RowLink
            href={`/approvals/${id}${query}`}
            className={clsx("scroll-my-24 font-mono text-code", isGone && "line-through")}
          >
            {capability}
          </RowLink>
          <span className="text-xs text-muted">{agent}</span>
        </div>
        <Preview {...item} />
      </Td>
      <Td className="text-code wrap-anywhere text-muted max-md:hidden">{ruleId}</Td>
      <Td className="text-code wrap-anywhere text-muted max-xl:hidden">
        {asked.map((group) => (group === ANY_REVIEWER ? "anyone" : group)).join(", ")}
      </Td>
      <Td className="text-right">
        {isGone ? (
          <span className="text-muted">Gone</span>
        ) : (
          <div className="flex flex-col items-end gap-1">
            {showsState && <StateBadge state={state} />}
            {isOpen(state) && <Countdown deadline={deadline} now={now} />}
          </div>
        )}
      </Td>
    </Tr>
  );
});
