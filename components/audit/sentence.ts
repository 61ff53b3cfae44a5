import { changeTitle } from "@/lib/contracts/changes";
import { actorNamed, bareName } from "@/lib/evidence/actor";
import { describeRateLimit } from "@/lib/contracts/rate-limit";
import type { Entry, EntryOf, EntryType } from "@/lib/evidence/entries";
import { counted } from "@/lib/policy/text";

const MAY_HAVE_RUN = "The request was closed after a restore, and its action may have run";

/** An actor as a person would name it. */
export function nameOf(actor: string): string {
  if (actor === "operator") return "The operator";
  if (actor === "system") return "The server";
  return actorNamed(actor, "agent") ? `Agent ${bareName(actor)}` : bareName(actor);
}

/** `rule_matched` becomes "rule matched". */
export function inWords(code: string): string {
  return code.replaceAll("_", " ");
}

function access({ roles, groups, access_source }: EntryOf<"user_added" | "user_changed">): string {
  const source = access_source ? `, assigned by the ${access_source} from now on` : "";
  return `${roles.join(", ") || "no role"}${groups.length > 0 ? `, in ${groups.join(", ")}` : ""}${source}`;
}

function describeAgentSettings({ owner, scopes }: Pick<EntryOf<"agent_added">, "owner" | "scopes">): string {
  return `${owner ? `owner ${owner}` : "no owner"} and ${scopes ? `scope ${scopes.join(", ")}` : "no scope"}`;
}

const DECIDED = {
  allow: "was allowed",
  warn: "was allowed with a warning",
  require_approval: "was held for approval",
  block: "was blocked",
};

const STEP_NEWS = {
  waiting: "waits for approval",
  running: "began",
  succeeded: "succeeded",
  failed: "failed",
  outcome_unknown: "has an unknown outcome",
  denied: "was denied",
  not_run: "was not run",
};

function decided({ capability, record, owner }: EntryOf<"decision">, who: string): string {
  const [rule] = record.matched_rule_ids;
  const cause = rule ? ` by rule ${rule}` : `: ${record.reason_codes.map(inWords).join(", ")}`;
  return `${who} asked for ${capability}${owner ? ` on behalf of ${owner}` : ""} and ${DECIDED[record.decision]}${cause}`;
}

/** Every entry type needs a sentence here. `who` names the actor. */
const SENTENCES: { [Type in EntryType]: (entry: EntryOf<Type>, who: string) => string } = {
  log_created: () => "The log was created",
  signing_key_rotated: (_, who) => `${who} replaced the signing key`,
  decision: decided,
  vote: ({ verdict, passkey }, who) =>
    `${who} ${verdict === "approve" ? "approved" : "rejected"} the request${passkey ? ", signing with a passkey" : ""}`,
  approval_rerouted: ({ group, required }, who) =>
    `${who} re-routed the request to ${group}${required ? ", whose approval is now required" : ""}`,
  approval_escalated: ({ group }) => `The request was escalated to ${group}`,
  approval_commented: (_, who) => `${who} commented on the request`,
  vote_refused: ({ verdict, code }, who) => `${who} tried to ${verdict} the request and was refused: ${inWords(code)}`,
  approval_expired: ({ cause }) => (cause ? MAY_HAVE_RUN : "The request expired"),
  approval_cancelled: ({ cause }, who) =>
    cause === "withdrawn"
      ? `${who} withdrew the request`
      : cause === "restored"
        ? MAY_HAVE_RUN
        : `The request was cancelled: ${inWords(cause)}`,
  approval_consumed: ({ policy_version }, who) => `${who} used the approval, under policy version ${policy_version}`,
  consumption_refused: ({ code }, who) => `${who} tried to use the approval and was refused: ${inWords(code)}`,
  outcome: ({ status }, who) => `${who} reported that the action ${status}`,
  policy_published: ({ version, rule_count }, who) =>
    `${who} published policy version ${version}, with ${counted(rule_count, "rule")}`,
  catalog_imported: ({ actor, namespace, capability_count }, who) =>
    actor.startsWith("agent:")
      ? `${who} offered tools of ${namespace} that had no pin, which pinned them`
      : capability_count === 0
        ? `${who} removed the namespace ${namespace}`
        : `${who} imported the namespace ${namespace}, with ${counted(capability_count, "capability", "capabilities")}`,
  change_proposed: (entry, who) =>
    `${who} proposed a change: ${changeTitle(entry).replace(/^./, (first) => first.toLowerCase())}`,
  change_closed: ({ verdict }, who) => `${who} ${verdict === "withdrawn" ? "withdrew" : verdict} a proposed change`,
  change_refused: ({ code }, who) => `${who} tried to close a proposed change and was refused: ${inWords(code)}`,
  second_admin_set: ({ required }, who) => `${who} turned the second-admin rule ${required ? "on" : "off"}`,
  agent_key_added: ({ agent, key_id }, who) => `${who} issued the key ${key_id} to agent ${agent}`,
  agent_key_retired: ({ agent, key_id, expires_at }, who) =>
    `${who} rotated out the key ${key_id} of agent ${agent}, from ${expires_at}`,
  agent_key_revoked: ({ agent, key_id }, who) => `${who} revoked the key ${key_id} of agent ${agent}`,
  agent_added: (entry, who) =>
    `${who} added agent ${entry.agent}${entry.owner || entry.scopes ? `, with ${describeAgentSettings(entry)}` : ""}`,
  agent_changed: (entry, who) => `${who} gave agent ${entry.agent} ${describeAgentSettings(entry)}`,
  agent_revoked: ({ agent }, who) => `${who} revoked agent ${agent}`,
  rate_limit_set: ({ agent, limit }, who) =>
    limit
      ? `${who} limited agent ${agent} to ${describeRateLimit(limit)}`
      : `${who} removed the rate limit of agent ${agent}`,
  frozen: ({ agent }, who) => `${who} froze ${agent ? `agent ${agent}` : "all agents"}`,
  unfrozen: ({ agent }, who) => `${who} lifted the freeze of ${agent ? `agent ${agent}` : "all agents"}`,
  passkey_enrolled: ({ endorsement }, who) =>
    `${who} enrolled a passkey${endorsement ? ", confirmed with another" : ""}`,
  passkey_removed: ({ email }, who) =>
    `${who} removed ${who === email ? "one of their passkeys" : `a passkey of ${email}`}`,
  user_added: (entry, who) => `${who} added ${entry.email} as ${access(entry)}`,
  user_changed: (entry, who) =>
    entry.disabled ? `${who} disabled ${entry.email}` : `${who} set the access of ${entry.email} to ${access(entry)}`,
  user_confirmed: ({ email }, who) => `${who} confirmed the account ${email}`,
  password_changed: ({ email }, who) =>
    `${who} changed ${who === email ? "their password" : `the password of ${email}`}`,
  password_reset: ({ email }, who) => `${who} voided the password of ${email} and was given a link to set a new one`,
  identity_linked: ({ email }) => `The account ${email} was bound to an identity at the single-sign-on provider`,
  signed_in: ({ method }, who) => `${who} signed in${method === "sso" ? " by single sign-on" : ""}`,
  sign_in_refused: ({ email, code }) => `A sign-in${email ? ` as ${email}` : ""} was refused: ${inWords(code)}`,
  session_ended: ({ email }, who) =>
    `${who} ended ${who === email ? "one of their sessions" : `a session of ${email}`}`,
  exported: ({ format, filter, intentions }, who) =>
    `${who} exported ${filter ? "part of the log" : "the whole log"} as ${format}${intentions ? ", with intentions" : ""}`,
  feed_token_added: ({ name, token_id }, who) => `${who} created the feed token ${name} (${token_id})`,
  feed_token_revoked: ({ name, token_id }, who) => `${who} revoked the feed token ${name} (${token_id})`,
  destination_added: ({ name, channel, groups }, who) =>
    `${who} added the ${channel} destination ${name} for ${groups.join(", ") || "every request"}`,
  destination_changed: ({ name, groups, retargeted }, who) =>
    `${who} changed the destination ${name} for ${groups.join(", ") || "every request"}${retargeted ? ", with a new address or secret" : ""}`,
  destination_paused: ({ name, cause }, who) =>
    cause === "gone"
      ? `The destination ${name} was paused because its receiver is gone`
      : `${who} paused the destination ${name}`,
  destination_resumed: ({ name }, who) => `${who} resumed the destination ${name}`,
  destination_removed: ({ name }, who) => `${who} removed the destination ${name}`,
  run_started: ({ agent, actor }, who) =>
    `${who} started a run${actor.startsWith("user:") ? ` as agent ${agent}` : ""}`,
  run_step: ({ step, status }) => `Step ${step} of the run ${STEP_NEWS[status]}`,
  run_ended: ({ status, code }) =>
    `The run ${status === "denied" ? "was denied" : status}${code ? `: ${inWords(code)}` : ""}`,
  executor_added: ({ namespace, kind }, who) => `${who} set an ${kind.toUpperCase()} executor for ${namespace}`,
  executor_removed: ({ namespace }, who) => `${who} removed the executor of ${namespace}`,
  vault_pattern_added: ({ name }, who) => `${who} added the vault pattern ${name}`,
  vault_pattern_removed: ({ name }, who) => `${who} removed the vault pattern ${name}`,
  integrity_alarm: ({ subject }) => `An integrity alarm was raised about ${subject}`,
  alarm_acknowledged: ({ through_index }, who) => `${who} acknowledged the alarms up to entry ${through_index}`,
  log_checked: ({ size, fault_count }, who) =>
    `${who} checked ${counted(size, "entry", "entries")} and found ${fault_count === 0 ? "no fault" : counted(fault_count, "fault")}`,
  texts_erased: ({ from_index, to_index }, who) =>
    `${who} erased the texts of ${to_index > from_index ? `entries ${from_index} to ${to_index - 1}` : "approvals that have ended"}`,
  encryption_key_rotated: (_, who) => `${who} rotated the encryption key`,
  backup_taken: (_, who) => `${who} began a backup`,
  backup_restored: ({ taken_at }, who) => `${who} restored the backup of ${taken_at}`,
  rollback_accepted: ({ abandoned }, who) =>
    `${who} accepted a rollback${abandoned ? ` from ${counted(abandoned.size, "entry", "entries")}` : ""}`,
};

/** What an entry says, without a full stop. */
export function sentenceOf(entry: Entry | undefined): string {
  if (!entry) return "This entry cannot be read";
  const write = SENTENCES[entry.type] as (entry: Entry, who: string) => string;
  const approver = "approved_by" in entry && entry.approved_by;
  return `${write(entry, nameOf(entry.actor))}${approver ? `, approved by ${approver}` : ""}`;
}
