"use client";

import { Send } from "lucide-react";
import { useSyncExternalStore, type ReactNode } from "react";
import { useRedraw } from "@/components/live/live";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import { Tabs } from "@/components/ui/tabs";
import { Time } from "@/components/ui/time";
import type { Tone } from "@/components/ui/tone";
import { type DeliveryState, type DeliverySummary, KEPT_DELIVERIES } from "@/lib/contracts/notifications";

const REDRAW_MS = 4000;
const LOOKS: Record<DeliveryState, { word: string; tone: Tone }> = {
  sending: { word: "Sending", tone: "caution" },
  delivered: { word: "Delivered", tone: "good" },
  dropped: { word: "No longer needed", tone: "neutral" },
  failed: { word: "Failed", tone: "danger" },
};

function Row({ delivery }: { delivery: DeliverySummary }): ReactNode {
  const { destination, title, state, attempts, result, createdAt, retryAt } = delivery;
  return (
    <Tr>
      <Td className="text-muted max-sm:hidden">
        <Time at={createdAt} />
      </Td>
      <Td className="min-w-36 wrap-anywhere">
        {title}
        <p className="text-xs text-muted">to {destination}</p>
      </Td>
      <Td>
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <Badge tone={LOOKS[state].tone}>{LOOKS[state].word}</Badge>
          <span className="text-xs wrap-anywhere text-muted">
            {result} {attempts > 1 && `${attempts} attempts.`}{" "}
            {retryAt && (
              <>
                Next at <Time at={retryAt} />
              </>
            )}
          </span>
        </div>
      </Td>
    </Tr>
  );
}

function watchVisibility(onChange: () => void): () => void {
  document.addEventListener("visibilitychange", onChange);
  return () => document.removeEventListener("visibilitychange", onChange);
}

interface HistoryProps {
  deliveries: DeliverySummary[];
  names: string[];
  chosen: string | undefined;
}

export function History({ deliveries, names, chosen }: HistoryProps): ReactNode {
  const isVisible = useSyncExternalStore(
    watchVisibility,
    () => !document.hidden,
    () => false,
  );
  useRedraw(isVisible, deliveries, REDRAW_MS);
  const tabs = [undefined, ...names].map((name) => ({
    href: name ? `/notifications?destination=${name}` : "/notifications",
    label: name ?? "All",
    isCurrent: name === chosen,
  }));
  return (
    <Card title="History" description={`The last ${KEPT_DELIVERIES} messages`} flush>
      {names.length > 1 && <Tabs label="History by destination" tabs={tabs} keepScroll />}
      {deliveries.length === 0 ? (
        <EmptyState icon={Send} title="Nothing sent yet" heading="h3">
          Send a test, or wait for the next request.
        </EmptyState>
      ) : (
        <Table
          label="Messages"
          head={
            <>
              <Th className="max-sm:hidden">Time</Th>
              <Th>Message</Th>
              <Th>Result</Th>
            </>
          }
        >
          {deliveries.map((delivery) => (
            <Row key={delivery.id} delivery={delivery} />
          ))}
        </Table>
      )}
    </Card>
  );
}
