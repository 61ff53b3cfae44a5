"use client";

import clsx from "clsx";
import { Menu, X } from "lucide-react";
import { usePathname } from "next/navigation";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import type { Principal } from "@/lib/contracts/roles";
import { destinationsFor, startPath } from "./destinations";
import { Logo } from "./logo";

interface SidebarProps {
  principal: Principal;
  isNew: boolean;
  children: ReactNode;
}

/** A column on wide screens; a bar with a menu on narrow ones. `children` go at its foot. */
export function Sidebar({ principal, isNew, children }: SidebarProps): ReactNode {
  const pathname = usePathname();
  const [isOpen, setOpen] = useState(false);
  return (
    <header className="flex shrink-0 flex-col max-lg:border-b lg:sticky lg:top-0 lg:h-dvh lg:w-56 print:hidden">
      <div className="flex h-14 shrink-0 items-center justify-between px-4 lg:px-5">
        <Link href={startPath(principal.roles, isNew)} className="flex rounded-sm">
          <Logo />
        </Link>
        <div className="lg:hidden">
          <Button
            variant="ghost"
            aria-label="Menu"
            aria-expanded={isOpen}
            aria-controls="menu"
            onClick={() => setOpen(!isOpen)}
          >
            {isOpen ? <X /> : <Menu />}
          </Button>
        </div>
      </div>
      {/* If the viewport narrows while the freeze dialog is open, hiding it would leave the page inert. */}
      <div
        id="menu"
        className={clsx(
          "flex grow flex-col gap-4 overflow-y-auto p-3 pt-1 has-[dialog[open]]:flex",
          !isOpen && "max-lg:hidden",
        )}
      >
        <nav aria-label="Main" className="flex grow flex-col gap-0.5">
          {destinationsFor(principal, isNew).map(({ href, label, icon: Icon }) => (
            <Link
              key={href}
              href={href}
              onClick={() => setOpen(false)}
              aria-current={`${pathname}/`.startsWith(`${href}/`) ? "page" : undefined}
              className="flex h-10 items-center gap-2.5 rounded-md px-2.5 font-medium text-muted hover:bg-sunken hover:text-ink aria-[current]:bg-accent-soft aria-[current]:text-accent lg:h-8"
            >
              <Icon />
              {label}
            </Link>
          ))}
        </nav>
        {children}
      </div>
    </header>
  );
}
