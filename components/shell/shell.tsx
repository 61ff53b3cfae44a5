import { LogOut } from "lucide-react";
import type { ReactNode } from "react";
import { Form, SubmitButton } from "@/components/ui/form";
import type { Action } from "@/lib/contracts/action";
import type { Principal } from "@/lib/contracts/roles";
import { Sidebar } from "./sidebar";
import type { Theme } from "./theme";
import { ThemeSwitch } from "./theme-switch";

interface ShellProps {
  email: string;
  principal: Principal;
  /** Whether the getting-started checklist still has steps left. */
  isNew: boolean;
  theme: Theme;
  signOut: Action<FormData>;
  /** The button that freezes agents, for those who may. */
  stop: ReactNode;
  banners: ReactNode;
  children: ReactNode;
}

export function Shell({ email, principal, isNew, theme, signOut, stop, banners, children }: ShellProps): ReactNode {
  return (
    <div className="flex min-h-dvh flex-col lg:flex-row">
      <a
        href="#content"
        className="fixed -top-20 left-3 z-50 rounded-md border bg-surface px-3 py-2 focus:top-3 print:hidden"
      >
        Skip to content
      </a>
      <Sidebar principal={principal} isNew={isNew}>
        {stop}
        <div className="flex flex-col gap-2.5 border-t pt-3">
          <div className="px-2 text-xs">
            <p className="font-medium wrap-anywhere">{email}</p>
            <p className="text-muted capitalize">{principal.roles.join(", ")}</p>
          </div>
          <div className="flex items-start justify-between pl-1">
            <ThemeSwitch initial={theme} />
            <Form action={signOut}>
              <SubmitButton variant="ghost" size="small">
                <LogOut className="size-3.5" />
                Sign out
              </SubmitButton>
            </Form>
          </div>
        </div>
      </Sidebar>
      <main
        id="content"
        className="min-w-0 grow bg-surface lg:my-2 lg:mr-2 lg:rounded-xl lg:border lg:shadow-xs print:border-0 print:shadow-none"
      >
        <div className="mx-auto flex max-w-7xl flex-col gap-5 px-4 py-5 sm:px-8 sm:py-7">
          {banners}
          {children}
        </div>
      </main>
    </div>
  );
}
