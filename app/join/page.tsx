import type { Metadata } from "next";
import type { ReactNode } from "react";
import { DeadLink, Entrance, NewPasswordFields } from "@/components/auth/entrance";
import { ButtonLink } from "@/components/ui/button";
import { TextField } from "@/components/ui/fields";
import { Form, SubmitButton } from "@/components/ui/form";
import { SSO_REFUSALS } from "@/lib/contracts/people";
import { gateForRequest } from "@/lib/server/auth/guards";
import { readLink } from "@/lib/server/services/people/redeem-link";
import { joinAction } from "./actions";

export const metadata: Metadata = { title: "Choose a password" };

export default async function JoinPage({
  searchParams,
}: {
  searchParams: Promise<{ token?: unknown; unconfirmed?: unknown }>;
}): Promise<ReactNode> {
  const query = await searchParams;
  if (query.unconfirmed !== undefined) {
    return (
      <Entrance title="Your account waits for confirmation" description={SSO_REFUSALS.unconfirmed}>
        <p className="text-muted">
          Tell them that you opened the link yourself. Their console shows that you are waiting.
        </p>
        <ButtonLink href="/" size="large">
          Try again
        </ButtonLink>
      </Entrance>
    );
  }
  const token = String(query.token);
  const link = await readLink(await gateForRequest(), token);
  if (!link) {
    return <DeadLink cause="It is incomplete, used, expired or not yet approved. Ask the admin who gave it to you." />;
  }
  return (
    <Entrance title="Choose a password" description="This link works once.">
      <Form action={joinAction} values={{ token }}>
        <TextField label="Email" autoComplete="username" value={link.email} readOnly />
        <NewPasswordFields label="Password" />
        {link.wantsCode && (
          <TextField
            label="Code"
            name="code"
            hint="An admin’s account takes a code as well, from another admin than the one who gave you this link."
            autoComplete="off"
            required
            mono
          />
        )}
        <SubmitButton size="large">Save and sign in</SubmitButton>
      </Form>
    </Entrance>
  );
}
