import { type AgentMiddleware, createMiddleware, ToolMessage } from "langchain";
import { runAndReport } from "../run";
import { type AdapterOptions, admit, refusalText } from "./gated-call";

export type { AdapterOptions };

/**
 * Gates every tool of an agent as `NAMESPACE.toolName`. A refusal reaches the model as the tool's error.
 * List it last, so that no other middleware can change or repeat a call after it has been decided.
 */
export function countersignMiddleware(namespace: string, options: AdapterOptions = {}): AgentMiddleware {
  return createMiddleware({
    name: "Countersign",
    wrapToolCall: (request, handler) => {
      const { id = "", name, args } = request.toolCall;
      return admit(`${namespace}.${name}`, args, request.runtime.signal, options).then(
        ({ permit, report }) =>
          runAndReport(
            () => handler({ ...request, toolCall: { ...request.toolCall, args: permit.args } }),
            report,
            (result) => ToolMessage.isInstance(result) && result.status === "error",
          ),
        (error: unknown) => new ToolMessage({ name, tool_call_id: id, status: "error", content: refusalText(error) }),
      );
    },
  });
}
