import type { ProblemCode } from "./problem";

export interface ActionFailure {
  ok: false;
  code: ProblemCode;
  message: string;
  details: readonly string[];
}

/** What a server action answers. A refusal is a value, because Next hides the message of a thrown error. */
export type ActionResult<Value = void> = { ok: true; value: Value } | ActionFailure;

export type Action<Input, Value = void> = (input: Input) => Promise<ActionResult<Value>>;
