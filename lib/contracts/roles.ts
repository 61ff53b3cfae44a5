export const ROLES = ["admin", "reviewer", "auditor"] as const;
export type Role = (typeof ROLES)[number];

/** Who may do what. No role implies another. */
const PERMISSIONS = {
  "approvals.read": ["reviewer", "auditor"],
  "approvals.vote": ["reviewer"],
  // An agent's owner has these two without a role. The services then check each request.
  "approvals.open": ["reviewer", "auditor"],
  "votes.submit": ["reviewer"],
  "policy.read": ["admin", "reviewer", "auditor"],
  "policy.write": ["admin"],
  "agents.manage": ["admin"],
  "agents.freeze": ["admin", "reviewer"],
  "people.manage": ["admin"],
  "notifications.manage": ["admin"],
  "runs.read": ["admin", "reviewer", "auditor"],
  // A run has its agent's powers, which an admin can take anyway by issuing a key.
  "runs.start": ["admin"],
  "loop.manage": ["admin"],
  "log.read": ["admin", "auditor"],
  "log.export": ["auditor"],
  "feed.revoke": ["admin", "auditor"],
  "intentions.read": ["auditor"],
  "alarms.acknowledge": ["admin"],
  "account.manage": ["admin", "reviewer", "auditor"],
} as const satisfies Record<string, readonly Role[]>;

export type Permission = keyof typeof PERMISSIONS;

export function rolesWith(permission: Permission): readonly Role[] {
  return PERMISSIONS[permission];
}

export function may(roles: readonly Role[], permission: Permission): boolean {
  return rolesWith(permission).some((role) => roles.includes(role));
}

const OWNER_PERMISSIONS: readonly Permission[] = ["approvals.open", "votes.submit", "account.manage"];

export interface Principal {
  readonly roles: readonly Role[];
  /** Whether the person owns an agent. It is not looked up for a reviewer, who gains nothing from it. */
  readonly isOwner?: boolean | undefined;
}

/** An account with no role exists to own agents, so it has an owner's permissions before it is given one. */
export function hasPermission({ roles, isOwner = false }: Principal, permission: Permission): boolean {
  return may(roles, permission) || ((isOwner || roles.length === 0) && OWNER_PERMISSIONS.includes(permission));
}
