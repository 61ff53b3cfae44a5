import { digestOfJson } from "@/lib/json/canonical";
import { awaitApproval } from "@/lib/sdk/approvals";
import type { Connection } from "@/lib/sdk/connection";
import type { Permit } from "@/lib/sdk/types";

const KEPT_MS = 10 * 60_000;

/** A permit, with the approval that was used up for it, if any. */
export interface Leave {
  permit: Permit;
  approval?: Parameters<typeof awaitApproval>[1] | undefined;
}

/**
 * Approved calls to which the server answered `input_required`. The client then repeats the call with its input, and
 * that one repeat, with the same arguments and the server's state, needs no second approval.
 */
export class Continuations {
  readonly #open = new Map<string, Leave>();

  constructor(private readonly gate: Connection) {}

  /** `tool` is the tool's name and the digest of its definition. */
  keep(tool: string[], leave: Leave, requestState: unknown): void {
    if (!leave.approval) return;
    const key = digestOfJson([tool, leave.permit.args, requestState ?? null]);
    this.#open.set(key, leave);
    setTimeout(() => this.#open.get(key) === leave && this.#open.delete(key), KEPT_MS).unref();
  }

  /** Undefined if the call has to be decided afresh. */
  async take(
    tool: string[],
    args: object,
    { requestState, inputResponses }: Record<string, unknown>,
    signal: AbortSignal,
  ): Promise<Leave | undefined> {
    if (requestState === undefined && inputResponses === undefined) return undefined;
    const key = digestOfJson([tool, args, requestState ?? null]);
    const leave = this.#open.get(key);
    this.#open.delete(key);
    if (!leave?.approval) return undefined;
    // The server usually acts only now, so a freeze or a new rule since the approval must still stop it.
    const { state, outdated } = await awaitApproval(this.gate, leave.approval, 0, signal);
    return state === "consumed" && !outdated ? leave : undefined;
  }
}
