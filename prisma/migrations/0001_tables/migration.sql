CREATE TABLE "log_head" (
    "id" INTEGER NOT NULL,
    "size" BIGINT NOT NULL,
    "frontier" BYTEA NOT NULL,
    "checkpoint" TEXT NOT NULL,
    "epoch" BIGINT NOT NULL,
    "config_digest" TEXT NOT NULL,
    "seal" BYTEA NOT NULL,

    CONSTRAINT "log_head_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "log_batches" (
    "first_index" BIGINT NOT NULL,
    "count" INTEGER NOT NULL,
    "entries" TEXT NOT NULL,
    "hashes" BYTEA NOT NULL,
    "attachments" BYTEA,
    "committed_at" TIMESTAMPTZ(3) NOT NULL,
    "skew_ms" BIGINT NOT NULL,

    CONSTRAINT "log_batches_pkey" PRIMARY KEY ("first_index")
);

CREATE TABLE "log_entries" (
    "index" BIGINT NOT NULL,
    "type" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "outcome" TEXT,
    "agent" TEXT,
    "capability" TEXT,
    "rule_id" TEXT,
    "person" TEXT,
    "others" TEXT[],
    "request" UUID,
    "correlation_id" TEXT,
    "trace_id" UUID,
    "digest_prefix" BIGINT,

    CONSTRAINT "log_entries_pkey" PRIMARY KEY ("index")
);

CREATE TABLE "idempotency_keys" (
    "id" UUID NOT NULL,
    "log_index" BIGINT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "idempotency_keys_pkey" PRIMARY KEY ("id","log_index")
);

CREATE TABLE "approvals" (
    "id" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "capability" TEXT NOT NULL,
    "intention_hash" TEXT NOT NULL,
    "rule_id" TEXT NOT NULL,
    "log_index" BIGINT NOT NULL,
    "requested_at" TIMESTAMPTZ(3) NOT NULL,
    "decided_at" TIMESTAMPTZ(3),
    "deadline" TIMESTAMPTZ(3) NOT NULL,
    "asked" TEXT[],
    "voters" TEXT[],
    "escalates_at" TIMESTAMPTZ(3),

    CONSTRAINT "approvals_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "consumptions" (
    "approval_id" TEXT NOT NULL,
    "log_index" BIGINT NOT NULL,

    CONSTRAINT "consumptions_pkey" PRIMARY KEY ("approval_id")
);

CREATE TABLE "policy_versions" (
    "version" INTEGER NOT NULL,
    "document" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "log_index" BIGINT NOT NULL,
    "published_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "policy_versions_pkey" PRIMARY KEY ("version")
);

CREATE TABLE "policy_drafts" (
    "owner" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "ancestor" TEXT,
    "base_version" INTEGER NOT NULL,
    "revision" INTEGER NOT NULL,
    "saved_by" TEXT NOT NULL,
    "saved_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "policy_drafts_pkey" PRIMARY KEY ("owner")
);

CREATE TABLE "catalog_namespaces" (
    "name" TEXT NOT NULL,
    "document" TEXT NOT NULL,
    "log_index" BIGINT NOT NULL,

    CONSTRAINT "catalog_namespaces_pkey" PRIMARY KEY ("name")
);

CREATE TABLE "tool_offers" (
    "agent" TEXT NOT NULL,
    "namespace" TEXT NOT NULL,
    "document" TEXT NOT NULL,
    "offered_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "tool_offers_pkey" PRIMARY KEY ("agent","namespace")
);

CREATE TABLE "agents" (
    "name" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "revoked_at" TIMESTAMPTZ(3),

    CONSTRAINT "agents_pkey" PRIMARY KEY ("name")
);

CREATE TABLE "agent_keys" (
    "id" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "revoked_at" TIMESTAMPTZ(3),
    "revoked_index" BIGINT,
    "expires_at" TIMESTAMPTZ(3),
    "last_used_at" TIMESTAMPTZ(3),

    CONSTRAINT "agent_keys_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "freezes" (
    "scope" TEXT NOT NULL,
    "log_index" BIGINT NOT NULL,
    "lifted" BOOLEAN NOT NULL,

    CONSTRAINT "freezes_pkey" PRIMARY KEY ("scope")
);

CREATE TABLE "users" (
    "email" TEXT NOT NULL,
    "password_hash" TEXT NOT NULL,
    "roles" TEXT[],
    "groups" TEXT[],
    "disabled" BOOLEAN NOT NULL,
    "link_hash" TEXT,
    "link_expires_at" TIMESTAMPTZ(3),
    "identity" TEXT,
    "claims_admin" BOOLEAN NOT NULL DEFAULT false,
    "seal" BYTEA NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "users_pkey" PRIMARY KEY ("email")
);

CREATE TABLE "sessions" (
    "id" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "user_agent" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "ended_at" TIMESTAMPTZ(3),

    CONSTRAINT "sessions_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "familiar_addresses" (
    "key" TEXT NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "familiar_addresses_pkey" PRIMARY KEY ("key")
);

CREATE TABLE "sign_in_throttles" (
    "key" TEXT NOT NULL,
    "attempts" INTEGER NOT NULL,
    "resets_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "sign_in_throttles_pkey" PRIMARY KEY ("key")
);

CREATE TABLE "change_payloads" (
    "change_id" TEXT NOT NULL,
    "document" TEXT NOT NULL,

    CONSTRAINT "change_payloads_pkey" PRIMARY KEY ("change_id")
);

CREATE TABLE "tally_cursor" (
    "id" INTEGER NOT NULL,
    "next_index" BIGINT NOT NULL,

    CONSTRAINT "tally_cursor_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "decision_counts" (
    "bucket" TIMESTAMPTZ(3) NOT NULL,
    "rule_id" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "outcome" TEXT NOT NULL,
    "count" BIGINT NOT NULL,

    CONSTRAINT "decision_counts_pkey" PRIMARY KEY ("bucket","rule_id","agent","outcome")
);

CREATE TABLE "activity_counts" (
    "span" TEXT NOT NULL,
    "bucket" TIMESTAMPTZ(3) NOT NULL,
    "facet" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "count" BIGINT NOT NULL,

    CONSTRAINT "activity_counts_pkey" PRIMARY KEY ("span","bucket","facet","key")
);

CREATE TABLE "unreported_actions" (
    "request" UUID NOT NULL,
    "approval_id" TEXT NOT NULL,
    "log_index" BIGINT NOT NULL,
    "consumed_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "unreported_actions_pkey" PRIMARY KEY ("request")
);

CREATE TABLE "rule_hits" (
    "rule_id" TEXT NOT NULL,
    "count" BIGINT NOT NULL,
    "last_at" TIMESTAMPTZ(3) NOT NULL,
    "last_index" BIGINT NOT NULL,

    CONSTRAINT "rule_hits_pkey" PRIMARY KEY ("rule_id")
);

CREATE TABLE "unruled_attempts" (
    "capability" TEXT NOT NULL,
    "count" BIGINT NOT NULL,
    "last_at" TIMESTAMPTZ(3) NOT NULL,
    "last_index" BIGINT NOT NULL,

    CONSTRAINT "unruled_attempts_pkey" PRIMARY KEY ("capability")
);

CREATE TABLE "feed_tokens" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "created_by" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "log_index" BIGINT NOT NULL,
    "seal" BYTEA NOT NULL,

    CONSTRAINT "feed_tokens_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "notification_outbox" (
    "log_index" BIGINT NOT NULL,
    "approval_id" TEXT NOT NULL,
    "cause" TEXT NOT NULL,
    "groups" TEXT[],

    CONSTRAINT "notification_outbox_pkey" PRIMARY KEY ("log_index")
);

CREATE TABLE "notification_destinations" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "channel" TEXT NOT NULL,
    "groups" TEXT[],
    "quiet_seconds" INTEGER NOT NULL,
    "target" BYTEA NOT NULL,
    "paused" TEXT,
    "log_index" BIGINT NOT NULL,
    "cursor" BIGINT NOT NULL,
    "due_at" TIMESTAMPTZ(3) NOT NULL,
    "leased_until" TIMESTAMPTZ(3),

    CONSTRAINT "notification_destinations_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "notification_deliveries" (
    "id" TEXT NOT NULL,
    "destination_id" TEXT NOT NULL,
    "message" TEXT NOT NULL,
    "from_index" BIGINT NOT NULL,
    "to_index" BIGINT NOT NULL,
    "state" TEXT NOT NULL,
    "attempts" INTEGER NOT NULL,
    "result" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "notification_deliveries_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "log_batches_committed_at_first_index_idx" ON "log_batches"("committed_at", "first_index");

CREATE INDEX "log_batches_skew_ms_idx" ON "log_batches"("skew_ms");

CREATE INDEX "log_entries_type_index_idx" ON "log_entries"("type", "index") WHERE (type <> 'decision'::text);

CREATE INDEX "log_entries_outcome_index_idx" ON "log_entries"("outcome", "index") WHERE (outcome IS NOT NULL);

CREATE INDEX "log_entries_agent_index_idx" ON "log_entries"("agent", "index") WHERE (agent IS NOT NULL);

CREATE INDEX "log_entries_capability_index_idx" ON "log_entries"("capability", "index") WHERE (capability IS NOT NULL);

CREATE INDEX "log_entries_rule_id_index_idx" ON "log_entries"("rule_id", "index") WHERE (rule_id IS NOT NULL);

CREATE INDEX "log_entries_person_index_idx" ON "log_entries"("person", "index") WHERE (person IS NOT NULL);

CREATE INDEX "log_entries_others_idx" ON "log_entries"("index") WHERE (others IS NOT NULL);

CREATE INDEX "log_entries_request_idx" ON "log_entries"("request") WHERE (request IS NOT NULL);

CREATE INDEX "log_entries_correlation_id_index_idx" ON "log_entries"("correlation_id", "index") WHERE (correlation_id IS NOT NULL);

CREATE INDEX "log_entries_trace_id_index_idx" ON "log_entries"("trace_id", "index") WHERE (trace_id IS NOT NULL);

CREATE INDEX "log_entries_digest_prefix_idx" ON "log_entries"("digest_prefix") WHERE (digest_prefix IS NOT NULL);

CREATE INDEX "idempotency_keys_created_at_idx" ON "idempotency_keys"("created_at");

CREATE UNIQUE INDEX "approvals_log_index_key" ON "approvals"("log_index");

CREATE INDEX "approvals_escalates_at_idx" ON "approvals"("escalates_at") WHERE (escalates_at IS NOT NULL);

CREATE INDEX "approvals_agent_capability_rule_id_log_index_idx" ON "approvals"("agent", "capability", "rule_id", "log_index");

CREATE INDEX "approvals_state_deadline_log_index_idx" ON "approvals"("state", "deadline", "log_index");

CREATE INDEX "approvals_state_log_index_idx" ON "approvals"("state", "log_index");

CREATE INDEX "approvals_agent_state_idx" ON "approvals"("agent", "state");

CREATE UNIQUE INDEX "agent_keys_hash_key" ON "agent_keys"("hash");

CREATE INDEX "agent_keys_agent_idx" ON "agent_keys"("agent");

CREATE UNIQUE INDEX "users_link_hash_key" ON "users"("link_hash");

CREATE UNIQUE INDEX "users_identity_key" ON "users"("identity");

CREATE INDEX "sessions_email_idx" ON "sessions"("email");

CREATE INDEX "unreported_actions_consumed_at_idx" ON "unreported_actions"("consumed_at");

CREATE INDEX "unruled_attempts_last_index_idx" ON "unruled_attempts"("last_index");

CREATE UNIQUE INDEX "feed_tokens_hash_key" ON "feed_tokens"("hash");

CREATE UNIQUE INDEX "notification_destinations_name_key" ON "notification_destinations"("name");

CREATE INDEX "notification_deliveries_destination_id_created_at_idx" ON "notification_deliveries"("destination_id", "created_at");

ALTER TABLE "agent_keys" ADD CONSTRAINT "agent_keys_agent_fkey" FOREIGN KEY ("agent") REFERENCES "agents"("name") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "sessions" ADD CONSTRAINT "sessions_email_fkey" FOREIGN KEY ("email") REFERENCES "users"("email") ON DELETE RESTRICT ON UPDATE RESTRICT;

ALTER TABLE "notification_deliveries" ADD CONSTRAINT "notification_deliveries_destination_id_fkey" FOREIGN KEY ("destination_id") REFERENCES "notification_destinations"("id") ON DELETE CASCADE ON UPDATE RESTRICT;

