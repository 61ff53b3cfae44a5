CREATE TABLE "rate_limits" (
    "agent" TEXT NOT NULL,
    "requests" INTEGER NOT NULL,
    "per" TEXT NOT NULL,

    CONSTRAINT "rate_limits_pkey" PRIMARY KEY ("agent")
);
