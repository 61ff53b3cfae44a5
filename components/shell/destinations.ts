import {
  Bell,
  Bot,
  Boxes,
  ChartColumn,
  CircleUser,
  Inbox,
  ListChecks,
  ListOrdered,
  Plug,
  ScrollText,
  Users,
  Workflow,
  type LucideIcon,
} from "lucide-react";
import { hasPermission, type Permission, type Principal, type Role } from "@/lib/contracts/roles";

interface Destination {
  href: string;
  label: string;
  icon: LucideIcon;
  permission: Permission;
}

const DESTINATIONS: readonly Destination[] = [
  { href: "/approvals", label: "Approvals", icon: Inbox, permission: "approvals.open" },
  { href: "/runs", label: "Runs", icon: Workflow, permission: "runs.read" },
  { href: "/overview", label: "Overview", icon: ChartColumn, permission: "policy.read" },
  { href: "/policy", label: "Policy", icon: ListOrdered, permission: "policy.read" },
  { href: "/catalog", label: "Catalog", icon: Boxes, permission: "policy.read" },
  { href: "/audit", label: "Audit", icon: ScrollText, permission: "log.read" },
  { href: "/agents", label: "Agents", icon: Bot, permission: "agents.manage" },
  { href: "/connect", label: "Connect", icon: Plug, permission: "agents.manage" },
  { href: "/people", label: "People", icon: Users, permission: "people.manage" },
  { href: "/notifications", label: "Notifications", icon: Bell, permission: "notifications.manage" },
  { href: "/account", label: "Account", icon: CircleUser, permission: "account.manage" },
];

const CHECKLIST: Destination = { href: "/", label: "Get started", icon: ListChecks, permission: "agents.manage" };

export function destinationsFor(principal: Principal, isNew: boolean): Destination[] {
  return (isNew ? [CHECKLIST, ...DESTINATIONS] : DESTINATIONS).filter(({ permission }) =>
    hasPermission(principal, permission),
  );
}

/** Where a person's work begins. */
export function startPath(roles: readonly Role[], isNew: boolean): string {
  if (isNew) return CHECKLIST.href;
  if (roles.length === 0 || roles.includes("reviewer")) return "/approvals";
  return roles.includes("admin") ? "/policy" : "/audit";
}
