export const CHANNELS = ["slack", "email", "webhook"] as const;
export type Channel = (typeof CHANNELS)[number];

export const SMTP_SECURITIES = ["starttls", "tls", "none"] as const;
export const DEFAULT_QUIET_SECONDS = 30;
export const KEPT_DELIVERIES = 100;
export const NEWS_PATH = "/notifications/news";

/** Why a group is being called. `returned`: an approval by another group has made it this one's turn again. */
export type Cause = "requested" | "rerouted" | "escalated" | "returned";

/** Waiting requests of one agent for one capability. */
export interface RequestKind {
  agent: string;
  capability: string;
  count: number;
}

/** All that a message says. It has no room for arguments, a rationale or a note. */
export type Message = { at: string; url: string } & (
  | { type: "test" }
  | { type: "request"; id: string; cause: Cause; agent: string; capability: string; groups: string[]; deadline: string }
  /** `kinds` lists the most frequent only; `deadline` is the earliest. */
  | { type: "digest"; count: number; kinds: RequestKind[]; deadline: string }
);

/** A message in words. They are plain text, for each channel to escape in its own way. */
export interface Wording {
  title: string;
  lines: string[];
  linkLabel: string;
  url: string;
}

/** The answer to a browser's long poll. */
export interface News {
  cursor: number;
  wording?: Wording;
}

/** What Exchange Online expects of an application that sends by SMTP. */
export const MICROSOFT_SMTP_SCOPE = "https://outlook.office365.com/.default";

/** An OAuth 2.0 client that gets access tokens by the client credentials grant. */
export interface OAuthClient {
  tokenUrl: string;
  clientId: string;
  scope: string;
}

export interface MailSettings {
  host: string;
  port: number;
  security: (typeof SMTP_SECURITIES)[number];
  username: string;
  /** Given if `username` authenticates with XOAUTH2, and not with a password. */
  oauth?: OAuthClient;
  from: string;
  to: string[];
}

/** What the console may know of a destination: no secret is among it. */
export interface DestinationSummary {
  id: string;
  name: string;
  channel: Channel;
  groups: string[];
  quietSeconds: number;
  paused: "admin" | "gone" | null;
  /** Null if the stored settings cannot be decrypted. */
  host: string | null;
  mail?: MailSettings;
  latest?: DeliverySummary;
  /** An edit carries this, so that a stale one is refused. */
  revision: string;
}

export interface TestResult {
  delivered: boolean;
  result: string;
}

/** `sending` lasts until the message is delivered, or `dropped` because none of its requests waits any more. */
export type DeliveryState = "sending" | "delivered" | "dropped" | "failed";

export interface DeliverySummary {
  id: string;
  destination: string;
  title: string;
  state: DeliveryState;
  attempts: number;
  /** What came of the latest attempt. */
  result: string;
  createdAt: string;
  retryAt?: string;
}
