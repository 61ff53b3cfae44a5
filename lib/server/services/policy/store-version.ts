import { canonicalJson, digestOfBytes } from "@/lib/json/canonical";
import type { LogTransaction } from "../../log/transaction";
import type { Authority, PolicyPayload } from "../changes/payload";

export interface Published {
  version: number;
  digest: string;
  ruleCount: number;
}

/** Call it inside `reconfigure`, with `baseVersion` still the live one. */
export async function storeVersion(
  transaction: LogTransaction,
  authority: Authority,
  { subject, source, acceptedFindings, baseVersion, restores }: PolicyPayload,
  note: string,
): Promise<Published> {
  const version = baseVersion + 1;
  const document = canonicalJson(subject);
  const digest = digestOfBytes(document);
  const ruleCount = subject.rules.length;
  const logIndex = transaction.append(
    {
      type: "policy_published",
      ...authority,
      version,
      policy_digest: digest,
      source_digest: digestOfBytes(source),
      rule_count: ruleCount,
      accepted_findings: acceptedFindings.length || undefined,
      restores,
    },
    note ? { note } : undefined,
  );
  await transaction.db.policyVersion.createMany({
    data: { version, document, digest, source, author: authority.actor, logIndex, publishedAt: transaction.now },
  });
  return { version, digest, ruleCount };
}
