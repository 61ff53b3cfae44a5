/** A restore or an accepted rollback whose freeze of all agents has not been lifted yet. */
export interface PendingRestore {
  restoredAt: string;
  /** When the backup was taken. Null for an accepted rollback. */
  takenAt: string | null;
}

/** The changes that a restore undoes and that an admin must repeat, each with the console page that shows them. */
export const RESTORE_CHECKLIST: readonly { topic: string; href: string; task: string }[] = [
  { topic: "People", href: "/people", task: "Disable people, remove roles, and reset passwords and passkeys again." },
  {
    topic: "Agents",
    href: "/agents",
    task: "Revoke agents and keys again. Repeat freezes, owners, scopes and rate limits.",
  },
  { topic: "Policy", href: "/policy", task: "Publish later rules again, and repeat changes to the catalog." },
  { topic: "Notifications", href: "/notifications", task: "Remove or change destinations again." },
  { topic: "Executors", href: "/runs/executors", task: "Repeat changes to executors and vault patterns." },
  {
    topic: "Approvals",
    href: "/approvals",
    task: "Those that were open may have run. Find out before you approve the same action again.",
  },
  {
    topic: "Log",
    href: "/audit/feed",
    task: "Make new feed tokens, as all were revoked. Repeat key rotations and erasures.",
  },
];
