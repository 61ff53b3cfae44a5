// Checks, without loading a schema library, every field of an answer that decides whether an action runs.
import type { ApprovalBody, ApprovalState } from "@/lib/contracts/approvals";
import type { DecisionBody } from "@/lib/contracts/decisions";
import { OUTCOMES } from "@/lib/contracts/outcome";
import { isJsonObject } from "@/lib/json/value";
import { UnavailableError } from "./errors";

const STATES: Record<ApprovalState, true> = {
  pending: true,
  approved: true,
  rejected: true,
  expired: true,
  cancelled: true,
  consumed: true,
};

function isText(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}

function isApproval(body: unknown): body is ApprovalBody {
  return (
    isJsonObject(body) &&
    [body.id, body.decision_id, body.intention_hash, body.url].every(isText) &&
    isText(body.state) &&
    Object.hasOwn(STATES, body.state) &&
    isText(body.expires_at) &&
    !Number.isNaN(Date.parse(body.expires_at)) &&
    Array.isArray(body.reviews) &&
    body.reviews.every(isJsonObject)
  );
}

function isDecision(body: unknown): body is DecisionBody {
  return (
    isJsonObject(body) &&
    isJsonObject(body.record) &&
    OUTCOMES.some((outcome) => outcome === body.decision) &&
    body.record.decision === body.decision &&
    isText(body.record.decision_id) &&
    Array.isArray(body.record.reason_codes) &&
    typeof body.reason === "string" &&
    (body.decision === "require_approval" ? isApproval(body.approval) : body.approval === undefined)
  );
}

function nonsense(what: string): never {
  throw new UnavailableError("invalid_answer", `The answer is not ${what}. Check COUNTERSIGN_URL.`);
}

export function asDecision(body: unknown): DecisionBody {
  return isDecision(body) ? body : nonsense("a decision");
}

export function asApproval(body: unknown, id: string): ApprovalBody {
  return isApproval(body) && body.id === id ? body : nonsense("the approval that was asked for");
}

export function grantIn(body: unknown): string {
  return isJsonObject(body) && body.state === "consumed" && isText(body.grant) ? body.grant : nonsense("a grant");
}
