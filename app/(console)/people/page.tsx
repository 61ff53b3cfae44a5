import type { Metadata } from "next";
import type { ReactNode } from "react";
import { CreatedKeys } from "@/components/agents/created-keys";
import { AccessFields } from "@/components/people/access-fields";
import { PasskeyHolders } from "@/components/passkeys/passkey-holders";
import { IssueLink } from "@/components/people/issue-link";
import { PeopleTable } from "@/components/people/people-table";
import { UnconfirmedAccounts } from "@/components/people/unconfirmed-accounts";
import { Card } from "@/components/ui/card";
import { Checkbox, TextArea } from "@/components/ui/fields";
import { PageHeader } from "@/components/ui/page-header";
import { MAX_INVITATIONS } from "@/lib/contracts/people";
import { requirePage } from "@/lib/server/auth/guards";
import { listKeysOfDisabledPeople } from "@/lib/server/services/agents/created-keys";
import { needsSecondAdmin } from "@/lib/server/services/changes/rule";
import { listPasskeyHolders } from "@/lib/server/services/passkeys/list";
import { listUnconfirmedAccounts } from "@/lib/server/services/people/confirm-accounts";
import { listPeople } from "@/lib/server/services/people/list-people";
import { mapsRoles } from "@/lib/server/services/sessions/claims";
import { rotateKeyAction } from "../agents/actions";
import { resetPasskeysAction } from "../passkey-actions";
import {
  changeAccessAction,
  confirmAccountsAction,
  endSessionsAction,
  followClaimAction,
  inviteAction,
  resetPasswordAction,
  setDisabledAction,
} from "./actions";

export const metadata: Metadata = { title: "People" };

const actions = {
  changeAccess: changeAccessAction,
  setDisabled: setDisabledAction,
  endSessions: endSessionsAction,
  followClaim: followClaimAction,
  resetPassword: resetPasswordAction,
};

export default async function PeoplePage(): Promise<ReactNode> {
  const { gate, actor } = await requirePage("people.manage");
  const waits = await needsSecondAdmin(gate, actor);
  const { sso } = gate.settings;
  const context = { viewer: actor.email, needsSecondAdmin: waits, mapsRoles: mapsRoles(sso), actions };
  return (
    <>
      <PageHeader
        title="People"
        description={`No role implies another. Changes apply from the person’s next click${waits ? ", but giving more access or changing who is an admin takes a second admin" : ""}.`}
        actions={
          <IssueLink
            trigger={{ variant: "primary", children: "Invite" }}
            title="Invite people"
            description={`You get a link for each, with which they choose their password.${context.mapsRoles ? " People to whom the single-sign-on provider gives a role need no invitation." : ""}`}
            submitLabel={sso ? "Create accounts" : "Create link"}
            action={inviteAction}
            needsSecondAdmin={waits}
          >
            <TextArea
              label="Email"
              name="email"
              rows={2}
              hint={`One address, or up to ${MAX_INVITATIONS} separated by commas or lines.`}
              autoComplete="off"
              spellCheck={false}
              required
            />
            <AccessFields roles={["reviewer"]} groups={[]} />
            {sso && (
              <Checkbox
                name="sso"
                label={`They sign in with ${sso.name}`}
                hint="They need no link or password. Their roles and groups are assigned here."
                defaultChecked={!context.mapsRoles}
              />
            )}
          </IssueLink>
        }
      />
      <CreatedKeys keys={await listKeysOfDisabledPeople(gate, actor)} rotate={rotateKeyAction} />
      <UnconfirmedAccounts accounts={await listUnconfirmedAccounts(gate, actor)} confirm={confirmAccountsAction} />
      <Card flush>
        <PeopleTable people={await listPeople(gate, actor)} context={context} />
      </Card>
      <PasskeyHolders
        holders={await listPasskeyHolders(gate, actor)}
        viewer={actor.email}
        reset={resetPasskeysAction}
      />
    </>
  );
}
