import { z } from "zod";
import { requirementSchema } from "@/lib/approval/requirement";
import { FAULT_CODES } from "@/lib/contracts/check";
import { CHANGE_KINDS, CHANGE_VERDICTS } from "@/lib/contracts/changes";
import { digest, identifier, shortName } from "@/lib/contracts/identifiers";
import { rateLimitSchema } from "@/lib/contracts/rate-limit";
import { EXECUTOR_KINDS } from "@/lib/contracts/loop-settings";
import { SSO_REFUSALS, type SsoRefusal } from "@/lib/contracts/people";
import { CHANNELS } from "@/lib/contracts/notifications";
import { ROLES } from "@/lib/contracts/roles";
import { RUN_ENDINGS, STEP_STATUSES } from "@/lib/contracts/runs";
import { scopeList } from "@/lib/contracts/scopes";
import { recordSchema } from "./record";
import { rotationSchema } from "./rotation";
import { assertionSchema, credentialIdSchema, publicKeySchema } from "./webauthn";

export const ENTRY_VERSION = 1;

const time = z.iso.datetime();
const count = z.int().nonnegative();
const address = z.string().max(254);

const envelope = {
  v: z.literal(ENTRY_VERSION),
  at: time,
  /** `agent:NAME`, `user:EMAIL`, `operator` (the command line) or `system`. */
  actor: z.string().regex(/^(agent:.+|user:.+|operator|system)$/),
  /** Binds the free text that is encrypted beside the entry. A decision's intention is bound by its record instead. */
  attachment_digest: digest.optional(),
};
const aboutApproval = { approval_id: identifier, decision_id: identifier, intention_hash: digest };
const verdict = z.enum(["approve", "reject"]);
/** Given when the entry applies a change that a second admin approved. `actor` is then the proposer. */
const countersigned = { change_id: identifier.optional(), approved_by: address.optional() };
const access = {
  email: address,
  roles: z.array(z.enum(ROLES)),
  groups: z.array(shortName),
  /** Given when an admin sets who assigns the roles and groups of a single-sign-on account. */
  access_source: z.enum(["console", "provider"]).optional(),
  ...countersigned,
};
/** Without `owner`, it is a service agent. Without `scopes`, it may ask for every capability. */
const agentSettings = { agent: shortName, owner: address.optional(), scopes: scopeList.min(1).optional() };
const changeStep = { change_id: identifier, verdict: z.enum(CHANGE_VERDICTS) };
const destination = { destination_id: identifier, name: shortName };
/** With no groups, a destination is notified of every request. */
const routedDestination = { ...destination, channel: z.enum(CHANNELS), groups: z.array(shortName) };

function entry<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<typeof envelope & { type: z.ZodLiteral<Type> } & Shape, z.core.$strict> {
  return z.strictObject({ ...envelope, type: z.literal(type), ...shape });
}

/** Everything that can be a leaf of the log. No field holds an argument value or other free text. */
export const entrySchema = z.discriminatedUnion("type", [
  entry("log_created", { verifier_key: z.string() }),
  entry("signing_key_rotated", rotationSchema.shape),
  entry("decision", {
    capability: identifier,
    record: recordSchema,
    rule_index: count.nullable(),
    grant_requested: z.literal(true).optional(),
    /** The agent's owner, on whose behalf the request was made. */
    owner: address.optional(),
    approval: z
      .strictObject({
        id: identifier,
        expires_at: time,
        requirement: requirementSchema,
        /** The admin who issued the request's key while the second-admin rule was in force. */
        key_issuer: address.optional(),
      })
      .optional(),
  }),
  entry("vote", { ...aboutApproval, verdict, groups: z.array(shortName), passkey: assertionSchema.optional() }),
  entry("vote_refused", { ...aboutApproval, verdict, code: identifier }),
  entry("approval_rerouted", {
    ...aboutApproval,
    group: shortName,
    /** Whether that group's approval is demanded from now on, or the group is only asked. */
    required: z.boolean(),
    /** The groups of the person who re-routed. */
    groups: z.array(shortName),
  }),
  entry("approval_escalated", { ...aboutApproval, group: shortName }),
  entry("approval_commented", aboutApproval),
  /** In these two, the cause `restored` means that it was open in a restored database, so its action may have run. */
  entry("approval_expired", { ...aboutApproval, cause: z.literal("restored").optional() }),
  entry("approval_cancelled", {
    ...aboutApproval,
    cause: z.enum(["withdrawn", "agent_revoked", "frozen", "restored", "owner_disabled", "owner_changed"]),
  }),
  entry("approval_consumed", { ...aboutApproval, policy_version: count, policy_digest: digest }),
  entry("consumption_refused", { ...aboutApproval, code: identifier }),
  entry("outcome", {
    decision_id: identifier,
    status: z.enum(["succeeded", "failed"]),
    result_digest: digest.optional(),
  }),
  entry("policy_published", {
    version: count,
    policy_digest: digest,
    source_digest: digest,
    rule_count: count,
    accepted_findings: count.optional(),
    restores: count.optional(),
    ...countersigned,
  }),
  entry("catalog_imported", {
    namespace: identifier,
    catalog_digest: digest,
    capability_count: count,
    ...countersigned,
  }),
  entry("change_proposed", {
    change_id: identifier,
    kind: z.enum(CHANGE_KINDS),
    email: address.optional(),
    subject_digest: digest,
    payload_digest: digest,
  }),
  entry("change_closed", { ...changeStep, subject_digest: digest }),
  entry("change_refused", { ...changeStep, code: identifier }),
  entry("second_admin_set", { required: z.boolean(), ...countersigned }),
  entry("agent_key_added", { agent: shortName, key_id: identifier, expires_at: time.optional() }),
  entry("agent_key_retired", { agent: shortName, key_id: identifier, expires_at: time }),
  entry("agent_key_revoked", { agent: shortName, key_id: identifier }),
  entry("agent_added", agentSettings),
  entry("agent_changed", { ...agentSettings, ...countersigned }),
  entry("agent_revoked", { agent: shortName }),
  /** Without `limit`, the agent has none from here on. */
  entry("rate_limit_set", { agent: shortName, limit: rateLimitSchema.optional() }),
  /** Without `agent`, these two concern all agents. */
  entry("frozen", { agent: shortName.optional() }),
  entry("unfrozen", { agent: shortName.optional() }),
  entry("passkey_enrolled", {
    email: address,
    credential_id: credentialIdSchema,
    public_key: publicKeySchema,
    rp_id: address,
    endorsement: assertionSchema.optional(),
  }),
  entry("passkey_removed", { email: address, credential_id: credentialIdSchema }),
  entry("user_added", access),
  entry("user_changed", { ...access, disabled: z.boolean() }),
  entry("user_confirmed", { email: address }),
  entry("password_changed", { email: address }),
  entry("password_reset", { email: address, expires_at: time }),
  entry("identity_linked", { email: address, identity_digest: digest }),
  entry("signed_in", { session_id: identifier, method: z.enum(["password", "sso"]) }),
  entry("sign_in_refused", {
    /** Left out when no account has it: what a stranger types does not enter the log. */
    email: address.optional(),
    code: z.enum(["wrong_password", "unknown_account", "throttled", ...(Object.keys(SSO_REFUSALS) as SsoRefusal[])]),
  }),
  entry("session_ended", { email: address, session_id: identifier }),
  entry("exported", {
    format: identifier,
    filter: z.record(identifier, z.string()).nullable(),
    intentions: z.boolean(),
  }),
  entry("feed_token_added", { token_id: identifier, name: shortName }),
  entry("feed_token_revoked", { token_id: identifier, name: shortName }),
  entry("destination_added", routedDestination),
  /** `retargeted`: its address, recipients or a secret changed too. */
  entry("destination_changed", { ...routedDestination, retargeted: z.boolean() }),
  entry("destination_paused", { ...destination, cause: z.enum(["admin", "gone"]) }),
  entry("destination_resumed", destination),
  entry("destination_removed", destination),
  /** A run's decisions have its id as their correlation id. */
  entry("run_started", { run_id: identifier, agent: shortName }),
  entry("run_step", { run_id: identifier, step: count, decision_id: identifier, status: z.enum(STEP_STATUSES) }),
  entry("run_ended", {
    run_id: identifier,
    agent: shortName,
    status: z.enum(RUN_ENDINGS),
    code: identifier.optional(),
  }),
  entry("executor_added", { namespace: identifier, kind: z.enum(EXECUTOR_KINDS), ...countersigned }),
  entry("executor_removed", { namespace: identifier }),
  entry("vault_pattern_added", { name: identifier }),
  entry("vault_pattern_removed", { name: identifier, ...countersigned }),
  entry("integrity_alarm", { code: identifier, subject: identifier, decision_id: identifier.optional() }),
  entry("alarm_acknowledged", { through_index: count }),
  entry("log_checked", {
    size: count,
    fault_count: count,
    faults: z.array(z.strictObject({ code: z.enum(FAULT_CODES), index: count.nullable() })),
  }),
  entry("texts_erased", {
    older_than: time,
    from_index: count,
    /** Exclusive. Every text before it is now gone, except those in `kept`. */
    to_index: count,
    /** The entries of approvals and runs that were still open, in this range or an earlier one. */
    kept: z.array(count),
  }),
  entry("encryption_key_rotated", { key_id: identifier }),
  entry("backup_taken", {}),
  entry("backup_restored", { taken_at: time, fault_count: count }),
  entry("rollback_accepted", {
    /** What the checkpoint that the log no longer extends had signed. Null if it could not be read. */
    abandoned: z.strictObject({ size: count, root: z.string().regex(/^[A-Za-z0-9+/]{43}=$/) }).nullable(),
  }),
]);

export type Entry = z.infer<typeof entrySchema>;
export type EntryType = Entry["type"];
export type EntryOf<Type extends EntryType> = Extract<Entry, { type: Type }>;

export const ENTRY_TYPES: readonly EntryType[] = entrySchema.options.map((option) => option.shape.type.value);
