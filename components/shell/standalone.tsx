import type { ReactNode } from "react";
import { Logo } from "./logo";

/** The frame of pages that have no navigation. */
export function Standalone({ children }: { children: ReactNode }): ReactNode {
  return (
    <main className="mx-auto flex w-full max-w-sm flex-col gap-6 px-4 pt-[14vh] pb-12">
      <div className="text-center">
        <Logo />
      </div>
      {children}
    </main>
  );
}
