import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { FreezeBanner } from "@/components/freeze/freeze-banner";
import { StopButton } from "@/components/freeze/stop-button";
import { InboxBanner } from "@/components/changes/inbox-banner";
import { LiveProvider } from "@/components/live/live";
import { Notifier } from "@/components/notifications/notifier";
import { ConfirmationBanner } from "@/components/people/unconfirmed-accounts";
import { AlarmBanner } from "@/components/shell/alarm-banner";
import { RestoreBanner } from "@/components/shell/restore-banner";
import { Shell } from "@/components/shell/shell";
import { THEME_COOKIE, themeNamed } from "@/components/shell/theme";
import { may } from "@/lib/contracts/roles";
import { requirePage } from "@/lib/server/auth/guards";
import { listAlarms } from "@/lib/server/services/alarms/open-alarms";
import { readRestoreBanner } from "@/lib/server/services/backup/pending-restore";
import { freezeStatus } from "@/lib/server/services/freeze/list-freezes";
import { changesAwaiting } from "@/lib/server/services/changes/list-changes";
import { countAccountsToConfirm } from "@/lib/server/services/people/confirm-accounts";
import { unfinishedSetup } from "@/lib/server/services/people/setup-progress";
import { acknowledgeAlarmsAction, signOutAction, unfreezeAction } from "./actions";

export default async function ConsoleLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const { gate, actor } = await requirePage("account.manage");
  const theme = themeNamed((await cookies()).get(THEME_COOKIE)?.value);
  const alarms = await listAlarms(gate);
  const acknowledge = may(actor.roles, "alarms.acknowledge") ? acknowledgeAlarmsAction : undefined;
  const { freezes, agents } = await freezeStatus(gate, actor);
  const restore = freezes.length > 0 ? await readRestoreBanner(gate) : undefined;
  return (
    <LiveProvider>
      <Shell
        email={actor.email}
        principal={{ roles: actor.roles, isOwner: actor.isOwner }}
        isNew={(await unfinishedSetup(gate, actor)) !== undefined}
        theme={theme}
        signOut={signOutAction}
        stop={may(actor.roles, "agents.freeze") && <StopButton agents={agents} />}
        banners={
          <>
            <AlarmBanner alarms={alarms} acknowledge={acknowledge} />
            <FreezeBanner freezes={freezes} unfreeze={may(actor.roles, "agents.manage") ? unfreezeAction : undefined} />
            <RestoreBanner restore={restore} isAdmin={may(actor.roles, "agents.manage")} />
            <InboxBanner changes={await changesAwaiting(gate, actor)} />
            <ConfirmationBanner count={await countAccountsToConfirm(gate, actor)} />
          </>
        }
      >
        {children}
      </Shell>
      {may(actor.roles, "approvals.vote") && <Notifier email={actor.email} />}
    </LiveProvider>
  );
}
