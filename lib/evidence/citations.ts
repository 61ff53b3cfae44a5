// What an entry binds by digest but does not hold.
import type { Entry } from "./entries";

export interface PolicyCitation {
  readonly version: string;
  readonly digest: string;
}

export function policyCitedBy(entry: Entry): PolicyCitation | undefined {
  switch (entry.type) {
    case "decision":
      return { version: entry.record.policy_version, digest: entry.record.policy_digest };
    case "approval_consumed":
      return { version: String(entry.policy_version), digest: entry.policy_digest };
    case "policy_published":
      return { version: String(entry.version), digest: entry.policy_digest };
    default:
      return undefined;
  }
}

/** The digest of the intention or other free text that is kept beside the entry, if it has any. */
export function attachmentDigestOf(entry: Entry): string | undefined {
  return entry.type === "decision" ? entry.record.inputs_digest : entry.attachment_digest;
}
