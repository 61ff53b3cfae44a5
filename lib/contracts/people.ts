import type { Role } from "./roles";

export const MIN_PASSWORD_LENGTH = 12;

export const LINK_DAYS = { invitation: 7, reset: 1 } as const;

/** Why a single sign-on was refused, in the words that the sign-in page uses. */
export const SSO_REFUSALS = {
  no_access: "Your provider gives you no role here. Ask an admin which of its groups you need, or for an invitation.",
  groups_overage:
    "Your provider left out your groups because you are in too many, so your access was not changed. An admin must have it send only this application’s groups, or assign your roles under People.",
  email_unverified: "Your provider did not give a verified email address for you.",
  email_taken:
    "Your email address already has an account here. Sign in with its password, then connect single sign-on under Account.",
  email_differs: "That identity has another email address than the account that you are signed in to.",
  admin_unconfirmed: "Your provider makes you an admin. Two admins must confirm that under People first.",
  admin_withdrawn:
    "You are an admin here, but not according to your provider. Other admins or the operator must take the role away first.",
  unconfirmed: "A second admin must confirm your account before you can use it.",
  disabled: "Your account has been disabled.",
} as const;
export type SsoRefusal = keyof typeof SSO_REFUSALS;

export interface IssuedLink {
  email: string;
  /** Shown once. Only its token's hash is stored. */
  url: string;
  expiresAt: string;
  /** The link works once a second admin has approved this change. */
  changeId?: string;
}

export const MAX_INVITATIONS = 200;

/** An account that signs in by single sign-on gets no link. */
export type Invitation = IssuedLink | Pick<IssuedLink, "email" | "changeId">;

/** Who assigns the roles and groups of a single-sign-on account. */
export type AccessSource = "console" | "provider";

export interface UnconfirmedAccount extends Pick<Person, "email" | "roles" | "groups"> {
  /** The admin who held its link, chose its password or named its single-sign-on address. */
  issuer: string;
  usesSso: boolean;
  /** Whether the viewer may confirm it. */
  isConfirmable: boolean;
  /** A confirmation carries this, and so applies only to the access and the link that were shown. */
  revision: string;
}

export interface OwnSignIn {
  usesSso: boolean;
  /** Who assigns the roles and groups under single sign-on, now or once the account is connected. */
  accessSource: AccessSource;
  awaitsAdminRole: boolean;
  lastReset: { by: string; at: string } | null;
}

export interface Person {
  email: string;
  roles: Role[];
  groups: string[];
  /** `tampered`: the row was edited in the database, so the account is refused. */
  status: "active" | "unconfirmed" | "disabled" | "tampered";
  /** Given while the account has no password, only a link to choose one. */
  link: { expiresAt: string; isExpired: boolean } | null;
  /** `isLinked` is false until the first sign-in. */
  sso: { accessSource: AccessSource; isLinked: boolean; claimsAdmin: boolean } | null;
  /** An edit carries this, so that a stale one is refused. */
  revision: string;
  openSessions: number;
  lastSignInAt: string | null;
}

export interface SessionSummary {
  id: string;
  userAgent: string;
  createdAt: string;
  expiresAt: string;
}

/** Which of the steps that a new installation needs have been taken. */
export type SetupProgress = Record<"catalog" | "policy" | "agent", boolean>;
