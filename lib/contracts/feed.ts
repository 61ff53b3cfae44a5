export const FEED_PATH = "/api/feed";

export interface FeedTokenSummary {
  id: string;
  name: string;
  createdBy: string;
  createdAt: string;
  /** False for a row that was planted, edited or put back in the database. The feed refuses such a token. */
  isValid: boolean;
  /** Its creator was disabled or lost the auditor role, so the feed refuses it. */
  hasEnded: boolean;
}

export interface IssuedFeedToken {
  name: string;
  token: string;
}

export interface FeedPage {
  events: object[];
  /** Pass it as `cursor` to read on, now or later. */
  cursor: string;
  has_more: boolean;
  checkpoint: string;
}
