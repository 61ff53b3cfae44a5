import type { DecisionBody } from "@/lib/contracts/decisions";

/** The answer's text, with the record in the very bytes that `record_digest` covers. */
export function decisionJson(body: DecisionBody, recordText: string): string {
  const { decision, reason, record_digest, log_index, approval, grant } = body;
  const end = approval || grant ? `,${JSON.stringify({ approval, grant }).slice(1)}` : "}";
  return (
    `{"decision":"${decision}","reason":${JSON.stringify(reason)},"record":${recordText},` +
    `"record_digest":"${record_digest}","log_index":${log_index}${end}`
  );
}
