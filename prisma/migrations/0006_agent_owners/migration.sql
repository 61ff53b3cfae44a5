ALTER TABLE "agents"
  ADD COLUMN "owner" TEXT,
  ADD COLUMN "owner_disabled" BOOLEAN NOT NULL DEFAULT false,
  ADD COLUMN "scopes" TEXT[] DEFAULT ARRAY[]::TEXT[];

ALTER TABLE "agent_keys" ADD COLUMN "issuer" TEXT;

ALTER TABLE "approvals" ADD COLUMN "owner" TEXT;

CREATE INDEX "approvals_owner_log_index_idx" ON "approvals"("owner", "log_index") WHERE (owner IS NOT NULL);
