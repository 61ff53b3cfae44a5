import type { Metadata } from "next";
import type { ReactNode } from "react";
import { DeadLink, EmailField, Entrance, NewPasswordFields } from "@/components/auth/entrance";
import { Form, SubmitButton } from "@/components/ui/form";
import { gateForRequest } from "@/lib/server/auth/guards";
import { isSetupToken } from "@/lib/server/services/people/setup";
import { setUpAction } from "./actions";

export const metadata: Metadata = { title: "Set up" };

export default async function SetupPage({
  searchParams,
}: {
  searchParams: Promise<{ token?: unknown }>;
}): Promise<ReactNode> {
  const token = String((await searchParams).token);
  if (!(await isSetupToken(await gateForRequest(), token))) {
    return <DeadLink cause="It is incomplete, or the first admin already exists." />;
  }
  return (
    <Entrance
      title="Create the first account"
      description="It will be an admin, a reviewer and an auditor. This link works once."
    >
      <Form action={setUpAction} values={{ token }}>
        <EmailField />
        <NewPasswordFields label="Password" />
        <SubmitButton size="large">Create account</SubmitButton>
      </Form>
    </Entrance>
  );
}
