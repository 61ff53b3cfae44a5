import type { ReactNode } from "react";
import { nameOf } from "@/components/audit/sentence";
import { NewPasswordFields } from "@/components/auth/entrance";
import { SsoForm } from "@/components/auth/sso-form";
import { Card } from "@/components/ui/card";
import { TextField } from "@/components/ui/fields";
import { Form, SubmitButton } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { Action } from "@/lib/contracts/action";
import type { OwnSignIn } from "@/lib/contracts/people";

interface SignInCardsProps {
  email: string;
  signIn: OwnSignIn;
  /** Undefined if single sign-on is not set up. */
  provider: string | undefined;
  changePassword: Action<FormData>;
  connect: Action<FormData, string>;
}

export function SignInCards({ email, signIn, provider, changePassword, connect }: SignInCardsProps): ReactNode {
  const followsClaims = signIn.accessSource === "provider";
  if (signIn.usesSso) {
    return (
      <Card title="Single sign-on">
        <p className="text-muted">
          You have no password here.{" "}
          {followsClaims
            ? "Each sign-in takes your roles and groups from your provider."
            : "Admins assign your roles and groups."}
        </p>
        {signIn.awaitsAdminRole && (
          <Notice>Your provider makes you an admin. Two admins must confirm that under People.</Notice>
        )}
      </Card>
    );
  }
  return (
    <>
      <Card title="Password" description="Changing it ends your other sessions">
        {signIn.lastReset && (
          <p className="text-muted">
            {nameOf(signIn.lastReset.by)} last reset it at <Time at={signIn.lastReset.at} />.
          </p>
        )}
        <Form action={changePassword} success="Your password has been changed." className="max-w-sm">
          <input hidden readOnly autoComplete="username" value={email} />
          <TextField label="Current password" name="current" type="password" autoComplete="current-password" required />
          <NewPasswordFields label="New password" />
          <SubmitButton className="self-start">Change password</SubmitButton>
        </Form>
      </Card>
      {provider && (
        <Card title="Single sign-on">
          <p className="text-muted">
            Connecting removes your password, and your roles and groups{" "}
            {followsClaims ? "then come from your provider" : "stay as they are"}. The provider must know you as {email}
            .
          </p>
          <SsoForm start={connect} next="/account">
            <SubmitButton variant="secondary" className="self-start">
              Connect {provider}
            </SubmitButton>
          </SsoForm>
        </Card>
      )}
    </>
  );
}
