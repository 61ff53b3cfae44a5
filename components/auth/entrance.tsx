import type { ReactNode } from "react";
import { Standalone } from "@/components/shell/standalone";
import { ButtonLink } from "@/components/ui/button";
import { TextField } from "@/components/ui/fields";
import { MIN_PASSWORD_LENGTH } from "@/lib/contracts/people";

interface EntranceProps {
  title: string;
  description: string;
  children: ReactNode;
}

export function Entrance({ title, description, children }: EntranceProps): ReactNode {
  return (
    <Standalone>
      <div className="flex flex-col gap-5 rounded-xl border bg-surface p-6 shadow-xs">
        <div>
          <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
          <p className="mt-1 text-muted">{description}</p>
        </div>
        {children}
      </div>
    </Standalone>
  );
}

export function DeadLink({ cause }: { cause: string }): ReactNode {
  return (
    <Entrance title="This link does not work" description={cause}>
      <ButtonLink href="/login" size="large">
        Sign in
      </ButtonLink>
    </Entrance>
  );
}

export function EmailField(): ReactNode {
  return <TextField label="Email" name="email" type="email" autoComplete="username" required autoFocus />;
}

export function NewPasswordFields({ label }: { label: string }): ReactNode {
  const shared = { type: "password", autoComplete: "new-password", required: true, minLength: MIN_PASSWORD_LENGTH };
  return (
    <>
      <TextField label={label} name="password" hint={`At least ${MIN_PASSWORD_LENGTH} characters.`} {...shared} />
      <TextField label="Type it again" name="repeated" {...shared} />
    </>
  );
}
