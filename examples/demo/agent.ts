// A simulated agent that uses the HTTP API as a real one would. Its "tool" does nothing.
import type { ApprovalBody } from "@/lib/contracts/approvals";
import type { DecisionBody, DecisionRequest } from "@/lib/contracts/decisions";

export class SimulatedAgent {
  constructor(
    private readonly url: string,
    private readonly apiKey: string,
  ) {}

  propose(request: DecisionRequest): Promise<DecisionBody> {
    return this.#call("/decisions", request);
  }

  /** Waits for the review if there is one, runs the action if it may, and says how it ended. */
  async carryOut({ capability, args }: DecisionRequest, { decision, approval, record }: DecisionBody): Promise<string> {
    if (decision === "block") return "blocked";
    if (approval) {
      let { state } = approval;
      while (state === "pending") ({ state } = await this.#call<ApprovalBody>(`/approvals/${approval.id}?wait=55`));
      if (state !== "approved") return state;
      await this.#call(`/approvals/${approval.id}/consume`, { capability, args });
    }
    await this.#call(`/decisions/${record.decision_id}/outcome`, { status: "succeeded" });
    return "ran";
  }

  async #call<Answer>(path: string, body?: object): Promise<Answer> {
    const response = await fetch(`${this.url}/api/v1${path}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${this.apiKey}` },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(((await response.json()) as { detail: string }).detail);
    return (await response.json()) as Answer;
  }
}
