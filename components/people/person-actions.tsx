import type { ReactNode } from "react";
import type { ButtonProps } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import { RevisionField } from "@/components/ui/revision-field";
import type { Action } from "@/lib/contracts/action";
import type { Invitation, Person } from "@/lib/contracts/people";
import { AccessFields } from "./access-fields";
import { IssueLink } from "./issue-link";

export interface PeopleContext {
  viewer: string;
  needsSecondAdmin: boolean;
  /** Whether the provider's claims give any role. */
  mapsRoles: boolean;
  actions: Record<"changeAccess" | "setDisabled" | "endSessions" | "followClaim", Action<FormData>> & {
    resetPassword: Action<FormData, Invitation[]>;
  };
}

export function hasWaitingClaim({ sso, roles }: Person): boolean {
  return sso?.accessSource === "provider" && sso.claimsAdmin !== roles.includes("admin");
}

export function PersonActions({ person, context }: { person: Person; context: PeopleContext }): ReactNode {
  const { email, status, openSessions, link, sso, revision, roles } = person;
  const { viewer, needsSecondAdmin, mapsRoles, actions } = context;
  const about = (label: string): { trigger: ButtonProps; submitLabel: string; values: { email: string } } => ({
    trigger: { size: "small", variant: "ghost", children: label, "aria-label": `${label}: ${email}` },
    submitLabel: label,
    values: { email },
  });
  const isEnabled = status !== "disabled";
  const change = isEnabled ? "Disable" : "Enable";
  const followsClaims = sso?.accessSource === "provider";
  const editDescription = followsClaims
    ? "Their provider sets these now. Once you save, they are assigned here, and the provider’s groups no longer count."
    : needsSecondAdmin && "Adding a role or a group, or removing the admin role, waits for a second admin.";
  return (
    <div className="flex justify-end max-xl:flex-wrap max-sm:flex-col max-sm:items-end">
      {openSessions > 0 && (
        <FormDialog
          {...about("End sessions")}
          title={`End the sessions of ${email}?`}
          description="They are signed out everywhere, and can sign in again."
          action={actions.endSessions}
        />
      )}
      {!sso && isEnabled && email !== viewer && (
        <IssueLink
          {...about(link ? "New link" : "Reset password")}
          title={link ? `Make a new link for ${email}?` : `Reset the password of ${email}?`}
          description={
            link
              ? "Their earlier link stops working."
              : "Their password and sessions end at once, and you get a link with which they choose a new one. The log and their account page will name you."
          }
          destructive={!link}
          action={actions.resetPassword}
          needsSecondAdmin={needsSecondAdmin && !roles.includes("admin")}
        />
      )}
      {hasWaitingClaim(person) && (
        <FormDialog
          {...about(sso?.claimsAdmin ? "Confirm admin" : "Remove admin")}
          title={`Follow the provider on ${email}?`}
          description={`At their last sign-in, the provider ${sso?.claimsAdmin ? "made them" : "no longer made them"} an admin. A sign-in alone cannot change who is an admin here.`}
          action={actions.followClaim}
        >
          <RevisionField revision={revision} />
        </FormDialog>
      )}
      {mapsRoles && sso?.isLinked && !followsClaims && (
        <FormDialog
          {...about("Follow provider")}
          title={`Take the access of ${email} from the provider?`}
          description={`They are signed out, and each sign-in then replaces their roles and groups. At their last sign-in, the provider ${sso.claimsAdmin ? "made" : "did not make"} them an admin.`}
          action={actions.followClaim}
        >
          <RevisionField revision={revision} />
        </FormDialog>
      )}
      <FormDialog
        {...about("Edit")}
        title={`Access for ${email}`}
        description={editDescription}
        submitLabel="Save"
        action={actions.changeAccess}
      >
        <RevisionField revision={revision} />
        <AccessFields {...person} />
      </FormDialog>
      {/* The key closes an open dialog when someone else makes the same change, so that it cannot turn into its opposite. */}
      <FormDialog
        key={change}
        {...about(change)}
        title={`${change} ${email}?`}
        description={
          isEnabled
            ? "They are signed out and cannot sign in. Their feed tokens are revoked, and agents that they own stop working. Keys that they created for other agents are then listed here, to rotate. Votes that they have cast stand."
            : "They can sign in as before. Their feed tokens stay revoked."
        }
        destructive={isEnabled}
        action={actions.setDisabled}
        values={{ email, disabled: String(isEnabled) }}
      >
        {!isEnabled && <RevisionField revision={revision} />}
      </FormDialog>
    </div>
  );
}
