ALTER TABLE "policy_drafts"
    ADD COLUMN "ancestor_base_version" INTEGER,
    ADD COLUMN "operation" TEXT NOT NULL DEFAULT 'edit',
    ADD COLUMN "authors" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- Only the last author of an existing draft is known.
UPDATE "policy_drafts"
SET "authors" = ARRAY["saved_by"], "operation" = CASE WHEN "owner" = '' THEN 'edit' ELSE 'conflict' END;

CREATE TABLE "policy_draft_revisions" (
    "id" SERIAL NOT NULL,
    "source" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "byte_count" INTEGER NOT NULL,
    "base_version" INTEGER NOT NULL,
    "operation" TEXT NOT NULL,
    "authors" TEXT[],
    "saved_by" TEXT NOT NULL,
    "saved_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "policy_draft_revisions_pkey" PRIMARY KEY ("id")
);
