import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { FormDialog } from "@/components/ui/form-dialog";
import type { Action } from "@/lib/contracts/action";
import type { PasskeyHolder } from "@/lib/contracts/passkeys";
import { counted } from "@/lib/policy/text";

interface PasskeyHoldersProps {
  holders: PasskeyHolder[];
  viewer: string;
  reset: Action<FormData>;
}

export function PasskeyHolders({ holders, viewer, reset }: PasskeyHoldersProps): ReactNode {
  if (holders.length === 0) return null;
  return (
    <Card flush title="Passkeys" description="Reset those of someone who has lost theirs. Nobody can reset their own">
      <ul aria-label="People with passkeys" className="divide-y">
        {holders.map(({ email, count }) => (
          <li key={email} className="flex min-h-11 items-center gap-3 px-4 py-1.5">
            <p className="grow wrap-anywhere">
              {email} <span className="text-xs whitespace-nowrap text-muted">{counted(count, "passkey")}</span>
            </p>
            {email !== viewer && (
              <FormDialog
                trigger={{
                  size: "small",
                  variant: "ghost",
                  children: "Reset",
                  "aria-label": `Reset passkeys: ${email}`,
                }}
                title={`Reset the passkeys of ${email}?`}
                description="Their passkeys are removed and their sessions end. Whoever can sign in as them can then add a new one, so make sure that it is they who ask."
                submitLabel="Remove their passkeys"
                destructive
                action={reset}
                values={{ email }}
              />
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}
