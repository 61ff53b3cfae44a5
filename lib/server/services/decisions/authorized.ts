import type { Approval } from "@/lib/approval/machine";
import type { Intention } from "@/lib/contracts/decisions";
import { type DecisionRecord, letsRun } from "@/lib/evidence/record";

declare const passedTheGate: unique symbol;

/** Leave to run one action. Only the two functions below can make one. */
export type Authorized = Readonly<Pick<Intention, "agent" | "capability" | "args"> & { decisionId: string }> & {
  readonly [passedTheGate]: true;
};

function authorized({ agent, capability, args }: Omit<Intention, "nonce">, decisionId: string): Authorized {
  return { agent, capability, args, decisionId } as Authorized;
}

export function authorizedByVerdict(
  logged: DecisionRecord,
  intention: Omit<Intention, "nonce">,
): Authorized | undefined {
  return letsRun(logged) ? authorized(intention, logged.decision_id) : undefined;
}

export function authorizedByConsumption(approval: Approval, intention: Intention): Authorized {
  if (approval.state !== "consumed") throw new RangeError("An approval authorises nothing until it is consumed.");
  return authorized(intention, approval.decisionId);
}
