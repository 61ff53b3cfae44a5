"use client";

import { Inbox } from "lucide-react";
import { useCallback, useState, type ReactNode } from "react";
import { type Shortcut, Shortcuts } from "@/components/approvals/shortcuts";
import { LiveBadge } from "@/components/live/live";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { STATE_LOOKS } from "@/components/ui/status";
import { Tabs } from "@/components/ui/tabs";
import type { ApprovalState } from "@/lib/contracts/approvals";
import type { RejectionsResult } from "@/lib/contracts/ballots";
import { type QueueFilter, type QueueItem, type QueuePage, queueQuery, type Viewer } from "@/lib/contracts/queue";
import { counted } from "@/lib/policy/text";
import { QueueFilters } from "./queue-filters";
import type { Select } from "./queue-row";
import { QueueTable } from "./queue-table";
import { RejectMany } from "./reject-many";
import { focusedRow, linkOf, useRowFocus } from "./row-focus";
import { useQueue } from "./use-queue";

const TABS = [...(Object.keys(STATE_LOOKS) as ApprovalState[]), "all" as const];

interface QueueProps {
  page: QueuePage;
  filter: QueueFilter;
  viewer: Viewer;
  isReviewer: boolean;
  /** False for an owner who sees only their own agents' requests. */
  readsWholeQueue: boolean;
}

export function Queue({ page, filter, viewer, isReviewer, readsWholeQueue }: QueueProps): ReactNode {
  const { items, next, pendingCount } = useQueue(page, filter, viewer, readsWholeQueue);
  const { list, onFocus, move } = useRowFocus();
  const [selected, setSelected] = useState<ReadonlySet<string>>(new Set());
  const [rejecting, setRejecting] = useState<QueueItem[]>([]);
  const [result, setResult] = useState<RejectionsResult>();
  const select = useCallback<Select>(
    (ids, isSelected) =>
      setSelected((old) => new Set(isSelected ? [...old, ...ids] : [...old].filter((id) => !ids.includes(id)))),
    [],
  );
  const { after, ...unpaged } = filter;
  const addressOf = (changes: Partial<QueueFilter>): string => `/approvals${queueQuery({ ...unpaged, ...changes })}`;
  const isPending = filter.state === "pending";
  const maySelect = isPending && isReviewer;
  const chosen = items.filter(({ id }) => selected.has(id));
  const focused = (): QueueItem[] => items.filter(({ id }) => id === focusedRow()?.dataset.request);

  const shortcuts: Shortcut[] = [
    { key: "j", does: "Next request", run: () => move(1), repeats: true },
    { key: "k", does: "Previous request", run: () => move(-1), repeats: true },
    { key: "a", does: "Open it, to read and approve. Enter does the same", run: () => linkOf(focusedRow())?.click() },
    ...(maySelect
      ? [
          { key: "x", does: "Select it", run: () => focused().forEach(({ id }) => select([id], !selected.has(id))) },
          {
            key: "r",
            does: "Reject the selected requests, or this one",
            run: () => setRejecting(chosen.length > 0 ? chosen : focused()),
          },
          { key: "Ctrl+Enter", does: "Reject with what you wrote" },
        ]
      : []),
  ];

  return (
    <>
      <PageHeader
        title="Approvals"
        description={`${readsWholeQueue ? "Requests" : "Your agents’ requests"} that a rule has held for a person to decide.`}
        actions={
          <>
            <LiveBadge />
            <Shortcuts shortcuts={shortcuts} />
          </>
        }
      />
      <Tabs
        label="State"
        tabs={TABS.map((state) => ({
          href: addressOf({ state, mine: undefined }),
          label: state === "all" ? "All" : STATE_LOOKS[state].word,
          isCurrent: state === filter.state,
          count: state === "pending" ? pendingCount : undefined,
        }))}
      />
      <QueueFilters filter={unpaged} items={items} mayVote={isReviewer} />
      {result && <Outcome {...result} />}
      <div ref={list} tabIndex={-1} role="group" aria-label="Queue" className="rounded-lg" onFocus={onFocus}>
        <Card flush>
          {items.length > 0 ? (
            <QueueTable
              {...{ items, isPending, selected }}
              now={page.now}
              query={queueQuery(unpaged)}
              select={maySelect ? select : undefined}
            />
          ) : (
            <EmptyState
              icon={Inbox}
              title={after ? "No further requests" : queueQuery(filter) ? "No such requests" : "Nothing to review"}
            >
              Leave this page open: requests appear here as they come, with no reload.
            </EmptyState>
          )}
        </Card>
      </div>
      <Pager first={after ? addressOf({}) : null} next={next && addressOf({ after: next })} />
      {chosen.length > 0 && (
        <div className="sticky bottom-4 z-20 flex items-center gap-2 self-center rounded-lg border bg-surface p-2 pl-4 shadow-lg">
          <span className="mr-2 font-medium whitespace-nowrap">{chosen.length} selected</span>
          <Button variant="ghost" onClick={() => setSelected(new Set())}>
            Deselect
          </Button>
          <Button variant="destructive" onClick={() => setRejecting(chosen)}>
            Reject selected
          </Button>
        </div>
      )}
      {rejecting.length > 0 && (
        <RejectMany
          requests={rejecting}
          onClose={() => setRejecting([])}
          onDone={(done) => {
            setResult(done);
            setRejecting([]);
            setSelected(new Set(done.refused.map(({ id }) => id)));
          }}
        />
      )}
    </>
  );
}

function Outcome({ rejected, refused }: RejectionsResult): ReactNode {
  const causes = [...new Set(refused.map(({ message }) => message))].join(" ");
  return (
    <Notice tone={causes ? "caution" : "good"} title={`Rejected ${counted(rejected, "request")}`}>
      {causes && `Your vote was not counted on ${counted(refused.length, "request")}. ${causes}`}
    </Notice>
  );
}
