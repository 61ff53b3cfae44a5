// `countersign/loop`: the gated loop with the caller's own model and tools, and a Countersign server as its gate.
import type { DecisionBody } from "@/lib/contracts/decisions";
import type { JsonObject } from "@/lib/json/value";
import { advance } from "@/lib/loop/advance";
import { newRun } from "@/lib/loop/new-run";
import type { GatePort, OfferedTool, Proposer, ToolsPort } from "@/lib/loop/ports";
import type { RunResult, RunState } from "@/lib/loop/state";
import { compilePattern } from "@/lib/loop/vault/patterns";
import type { VaultPattern } from "@/lib/loop/vault/types";
import { withdraw } from "./approvals";
import type { Countersign } from "./client";
import { defaultClient } from "./default-client";
import { BlockedError, DeniedError } from "./errors";
import type { CallOptions, Permit, ResumeOptions } from "./types";

export type { Answer, Prompt, Proposer, ToolDefinition } from "@/lib/loop/ports";
export type * from "@/lib/loop/state";
export type { VaultPattern };

export interface LoopTool extends Omit<OfferedTool, "capability"> {
  /** Gets the real arguments, as the gate saw them. What it returns must be JSON. A throw fails the run. */
  run(args: JsonObject, permit: Permit, signal?: AbortSignal): unknown;
}

export interface LoopOptions {
  propose: Proposer;
  /** By capability. */
  tools: Record<string, LoopTool>;
  /** Default: the client that `COUNTERSIGN_URL` and `COUNTERSIGN_API_KEY` describe. */
  client?: Countersign | undefined;
  patterns?: VaultPattern[] | undefined;
  /** Default: 10. */
  maxSteps?: number | undefined;
}

/** Sent with every decision of a run. The state keeps it, so that no resume can forget it. */
export type Asking = Pick<CallOptions, "onBehalfOf" | "context" | "correlation" | "traceparent" | "grant">;

export interface DriveOptions {
  /** Awaited just before each call, after each step and at the ending. If it throws, no further call starts. */
  save?: ((state: RunState) => void | Promise<void>) | undefined;
  signal?: AbortSignal | undefined;
}

/** Each of these resolves to one of the four endings, whatever the model, the gate or a tool does. */
export interface GatedLoop {
  run(request: string, options?: Asking & DriveOptions): Promise<RunResult>;
  /** Of any number of resumers of a suspended run, one makes its call. */
  resume(state: RunState, options?: ResumeOptions & DriveOptions): Promise<RunResult>;
}

type StoredRun = RunState & { asking?: Asking };

/** Throws for a pattern that cannot be used. */
export function gatedLoop({ propose, tools, client, patterns = [], maxSteps }: LoopOptions): GatedLoop {
  const now = (): number => performance.now();
  for (const pattern of patterns) compilePattern(pattern, now);
  const toolsPort: ToolsPort<Permit> = {
    offered: Object.entries(tools).map(([capability, { description, schema, check }]) => {
      return { capability, description, schema, check };
    }),
    async execute(permit, signal) {
      return { status: "succeeded", result: await tools[permit.capability]!.run(permit.args, permit, signal) };
    },
  };

  function resume(state: StoredRun, { save, signal, waitMs }: ResumeOptions & DriveOptions = {}): Promise<RunResult> {
    const gate = gateOf(() => client ?? defaultClient(), { ...state?.asking, signal, waitMs });
    return advance(state, { propose, gate, tools: toolsPort, now, save, signal, maxSteps });
  }

  return {
    async run(request, { save, signal, onBehalfOf, context, correlation, traceparent, grant } = {}) {
      const asking = { onBehalfOf, context, correlation, traceparent, grant };
      return resume({ ...newRun(request, patterns, now), asking }, { save, signal });
    },
    resume,
  };
}

function gateOf(client: () => Countersign, { waitMs, ...options }: CallOptions & ResumeOptions): GatePort<Permit> {
  return {
    async decide({ capability, args, rationale }) {
      let answer!: DecisionBody;
      const onDecision = (decision: DecisionBody): void => void (answer = decision);
      const step = await client()
        .start(capability, args, { ...options, rationale, onDecision })
        .catch((error: unknown) => {
          if (!(error instanceof BlockedError)) throw error;
        });
      const decided = { decisionId: answer.record.decision_id, reason: answer.reason };
      if (!step) return { ...decided, decision: "block" };
      if (step.status === "done") {
        return { ...decided, decision: answer.decision === "warn" ? "warn" : "allow", permit: step.result };
      }
      const { approvalId: id, url, expiresAt } = step.handle;
      const approval = { id, url, expiresAt, intentionHash: answer.approval!.intention_hash };
      return { ...decided, decision: "require_approval", approval };
    },

    async consume({ id, url, expiresAt }, { capability, args }) {
      try {
        const handle = { approvalId: id, url, expiresAt, capability, args };
        const step = await client().resume(handle, { waitMs, signal: options.signal });
        return step.status === "done" ? { status: "consumed", permit: step.result } : { status: "pending" };
      } catch (error) {
        if (!(error instanceof DeniedError)) throw error;
        return error.code === "already_consumed" ? { status: "taken" } : { status: "refused", reason: error.message };
      }
    },

    report: (permit, status) => client().report(permit, status),
    withdraw: ({ id }) => withdraw(client().connection, id),
  };
}
