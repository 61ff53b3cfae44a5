-- CreateTable
CREATE TABLE "runs" (
    "id" TEXT NOT NULL,
    "log_index" BIGINT NOT NULL,
    "agent" TEXT NOT NULL,
    "started_by" TEXT,
    "status" TEXT NOT NULL,
    "code" TEXT,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "ended_at" TIMESTAMPTZ(3),
    "leased_until" TIMESTAMPTZ(3),
    "approval_id" TEXT,
    "session" BYTEA,

    CONSTRAINT "runs_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "loop_settings" (
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "value" BYTEA NOT NULL,
    "log_index" BIGINT NOT NULL,

    CONSTRAINT "loop_settings_pkey" PRIMARY KEY ("kind","name")
);

-- CreateIndex
CREATE UNIQUE INDEX "runs_log_index_key" ON "runs"("log_index");

-- CreateIndex
CREATE UNIQUE INDEX "runs_approval_id_key" ON "runs"("approval_id");

-- CreateIndex
CREATE INDEX "runs_leased_until_idx" ON "runs"("leased_until") WHERE (leased_until IS NOT NULL);

