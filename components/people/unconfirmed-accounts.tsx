"use client";

import { UsersRound } from "lucide-react";
import { usePathname } from "next/navigation";
import { useState, type ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Checkbox } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import type { Action } from "@/lib/contracts/action";
import type { UnconfirmedAccount } from "@/lib/contracts/people";
import { counted } from "@/lib/policy/text";

/** Tells an admin, on every other page, of the accounts that they could confirm. */
export function ConfirmationBanner({ count }: { count: number }): ReactNode {
  if (usePathname() === "/people" || count === 0) return null;
  return (
    <Notice
      icon={UsersRound}
      title={`${counted(count, "account waits", "accounts wait")} for your confirmation`}
      action={<ButtonLink href="/people">Review</ButtonLink>}
    >
      They have no access until then.
    </Notice>
  );
}

function describeAccount({ roles, groups, issuer, usesSso, isConfirmable }: UnconfirmedAccount): string {
  const access = `${roles.join(", ") || "no role"}${groups.length > 0 ? `, in ${groups.join(", ")}` : ""}`;
  const origin = usesSso ? "Invited to single sign-on by" : "Link held by";
  return `${origin} ${isConfirmable ? issuer : "you, so another admin must confirm it"} · ${access}`;
}

export function UnconfirmedAccounts({
  accounts,
  confirm,
}: {
  accounts: UnconfirmedAccount[];
  confirm: Action<FormData>;
}): ReactNode {
  // By revision, so that an account which joins or changes while the page is open is not selected unseen.
  const [selectedRevisions, setSelectedRevisions] = useState<string[]>([]);
  if (accounts.length === 0) return null;
  const confirmable = accounts.filter(({ isConfirmable }) => isConfirmable).map(({ revision }) => revision);
  const selected = confirmable.filter((revision) => selectedRevisions.includes(revision));
  return (
    <Card
      title="Waiting for confirmation"
      description="Ask each person, not the admin named here, whether the address is theirs and they chose any password themselves"
    >
      <Form action={confirm}>
        {confirmable.length > 1 && (
          <Checkbox
            label="Select all"
            checked={selected.length === confirmable.length}
            onChange={({ target }) => setSelectedRevisions(target.checked ? confirmable : [])}
          />
        )}
        <div className="grid gap-x-6 gap-y-3 wrap-anywhere lg:grid-cols-2">
          {accounts.map((account) => {
            const { email, revision, isConfirmable } = account;
            return (
              <Checkbox
                key={email}
                name="accounts"
                value={`${revision} ${email}`}
                label={email}
                hint={describeAccount(account)}
                disabled={!isConfirmable}
                checked={selected.includes(revision)}
                onChange={({ target }) =>
                  setSelectedRevisions(
                    target.checked ? [...selected, revision] : selected.filter((other) => other !== revision),
                  )
                }
              />
            );
          })}
        </div>
        {confirmable.length > 0 && (
          <ConfirmButton className="self-start" disabled={selected.length === 0}>
            Confirm {selected.length > 0 ? counted(selected.length, "account") : "accounts"}
          </ConfirmButton>
        )}
      </Form>
    </Card>
  );
}
