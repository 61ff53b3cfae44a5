import { Bell } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { DestinationCard } from "@/components/notifications/destination-card";
import { DestinationDialog } from "@/components/notifications/destination-dialog";
import { History } from "@/components/notifications/history";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { requirePage } from "@/lib/server/auth/guards";
import { staffedGroups } from "@/lib/server/services/approvals/reviewer";
import { listDeliveries, listDestinations } from "@/lib/server/services/notifications/list-destinations";
import {
  pauseDestinationAction,
  removeDestinationAction,
  saveDestinationAction,
  testDestinationAction,
} from "./actions";

export const metadata: Metadata = { title: "Notifications" };

const actions = {
  save: saveDestinationAction,
  test: testDestinationAction,
  pause: pauseDestinationAction,
  remove: removeDestinationAction,
};

interface NotificationsPageProps {
  searchParams: Promise<{ destination?: string | string[] }>;
}

export default async function NotificationsPage({ searchParams }: NotificationsPageProps): Promise<ReactNode> {
  const { gate, actor } = await requirePage("notifications.manage");
  const destinations = await listDestinations(gate, actor);
  const groups = await staffedGroups(gate);
  const { destination: wanted } = await searchParams;
  const chosen = destinations.find(({ name }) => name === wanted);
  return (
    <>
      <PageHeader
        title="Notifications"
        description="Where reviewers hear that a request waits. A message carries a link, and never the arguments."
        actions={<DestinationDialog staffedGroups={groups} save={actions.save} />}
      />
      {destinations.length === 0 ? (
        <Card flush>
          <EmptyState icon={Bell} title="No destinations yet">
            Add a Slack channel, a mailbox or a webhook. Reviewers can also turn on browser notifications under Account.
          </EmptyState>
        </Card>
      ) : (
        <>
          <div className="grid gap-5 xl:grid-cols-2">
            {destinations.map((destination) => (
              <DestinationCard
                key={destination.id}
                destination={destination}
                staffedGroups={groups}
                actions={actions}
              />
            ))}
          </div>
          <History
            deliveries={await listDeliveries(gate, actor, chosen?.id)}
            names={destinations.map(({ name }) => name)}
            chosen={chosen?.name}
          />
        </>
      )}
    </>
  );
}
