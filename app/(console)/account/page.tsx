import type { Metadata } from "next";
import type { ReactNode } from "react";
import { signInBySsoAction } from "@/app/login/actions";
import { SessionTable } from "@/components/account/session-table";
import { BrowserCard } from "@/components/notifications/browser-card";
import { PasskeyCard } from "@/components/passkeys/passkey-card";
import { SignInCards } from "@/components/account/sign-in-cards";
import { SsoFailure } from "@/components/auth/sso-failure";
import { Tags } from "@/components/people/tags";
import { Card } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { PageHeader } from "@/components/ui/page-header";
import { hasPermission, may } from "@/lib/contracts/roles";
import { requirePage } from "@/lib/server/auth/guards";
import { ownPasskeys } from "@/lib/server/services/passkeys/list";
import { readOwnSignIn } from "@/lib/server/services/people/read-sign-in";
import { listSessions } from "@/lib/server/services/sessions/list-sessions";
import { enrolPasskeyAction, offerPasskeyAction, removePasskeyAction } from "../passkey-actions";
import { changePasswordAction, endOwnSessionAction } from "./actions";

export const metadata: Metadata = { title: "Account" };

const passkeyActions = { offer: offerPasskeyAction, enrol: enrolPasskeyAction, remove: removePasskeyAction };

export default async function AccountPage({
  searchParams,
}: {
  searchParams: Promise<{ error?: unknown }>;
}): Promise<ReactNode> {
  const { gate, actor, claim } = await requirePage("account.manage");
  const signIn = await readOwnSignIn(gate, actor);
  return (
    <>
      <PageHeader title="Account" description={actor.email} />
      <SsoFailure code={(await searchParams).error} />
      <Card title="Access" description={signIn.usesSso ? "Set by your provider" : "Set by an admin"}>
        <Facts>
          <Fact label="Roles">
            <Tags names={actor.roles} tone="accent" />
          </Fact>
          <Fact label="Groups">
            <Tags names={actor.groups} />
          </Fact>
        </Facts>
      </Card>
      <SignInCards
        email={actor.email}
        signIn={signIn}
        provider={gate.settings.sso?.name}
        changePassword={changePasswordAction}
        connect={signInBySsoAction}
      />
      {hasPermission(actor, "votes.submit") && (
        <PasskeyCard status={await ownPasskeys(gate, actor)} actions={passkeyActions} />
      )}
      {may(actor.roles, "approvals.vote") && <BrowserCard email={actor.email} />}
      <Card title="Sessions" description="Where you are signed in" flush>
        <SessionTable
          sessions={await listSessions(gate, actor)}
          currentId={claim.sessionId}
          end={endOwnSessionAction}
        />
      </Card>
    </>
  );
}
