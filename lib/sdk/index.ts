export type { ApprovalBody as Approval } from "@/lib/contracts/approvals";
export type { DecisionBody as Decision } from "@/lib/contracts/decisions";
export { Countersign } from "./client";
export { defaultClient, guard } from "./default-client";
export * from "./errors";
export type * from "./types";
export * from "./replay-store";
export * from "./verify-grant";
