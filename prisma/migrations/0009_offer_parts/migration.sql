-- A list of tools that is too large for one request is offered in parts.
ALTER TABLE "tool_offers" DROP CONSTRAINT "tool_offers_pkey",
ADD COLUMN "part" INTEGER NOT NULL DEFAULT 0,
ADD CONSTRAINT "tool_offers_pkey" PRIMARY KEY ("agent", "namespace", "part");
