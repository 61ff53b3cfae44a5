import { INVALID_PARAMS, type JSONRPCRequest, type JSONRPCResponse } from "@modelcontextprotocol/client";
import { isJsonObject, type JsonObject } from "@/lib/json/value";
import { fullName } from "@/lib/policy/catalog";
import { getCapabilityName } from "@/lib/policy/tool-name";
import { refusalText } from "@/lib/sdk/adapters/gated-call";
import type { Countersign } from "@/lib/sdk/client";
import { DeniedError } from "@/lib/sdk/errors";
import { Continuations, type Leave } from "./continuations";
import { isUnprocessedRequest } from "./http";
import { failure, isEnveloped, log, toolError, withNotice } from "./messages";
import { paramHeaders } from "./param-headers";
import type { Progress } from "./progress";
import type { GatedTool, ToolList } from "./tool-list";
import type { Upstream } from "./upstream";

interface Parts {
  namespace: string;
  gate: Countersign;
  upstream: Upstream;
  tools: ToolList;
  progress: Progress;
}

/** Answers `tools/call`: the server hears of a call only once the gate has let it through. */
export class GatedCalls {
  readonly #continuations: Continuations;

  constructor(private readonly parts: Parts) {
    this.#continuations = new Continuations(parts.gate.connection);
  }

  async answer(request: JSONRPCRequest, signal: AbortSignal): Promise<JSONRPCResponse> {
    const { tools, progress } = this.parts;
    const { id, params = {} } = request;
    const { name, _meta } = params;
    const args = params.arguments ?? {};
    if (typeof name !== "string" || !isJsonObject(args)) {
      return failure(id, INVALID_PARAMS, "A call needs a name, and arguments that are an object.");
    }
    const tool = await tools.find(name, request, signal);
    if (!tool) return failure(id, INVALID_PARAMS, `There is no tool named ${JSON.stringify(name)}.`);
    try {
      const begun = await this.#continuations.take([name, tool.sortedDigest], args, params, signal);
      return await this.#run(request, tool, begun ?? (await this.#authorize(request, tool, args, signal)), signal);
    } catch (error) {
      return toolError(request, refusalText(error));
    } finally {
      progress.forget(_meta?.progressToken);
    }
  }

  async #authorize(request: JSONRPCRequest, tool: GatedTool, args: JsonObject, signal: AbortSignal): Promise<Leave> {
    const { namespace, gate, tools, progress } = this.parts;
    const { name } = tool.definition;
    const { progressToken, traceparent } = request.params?._meta ?? {};
    const capability = fullName(namespace, getCapabilityName(namespace, name));
    let approval: Leave["approval"];
    let stopHeartbeat = (): void => {};
    try {
      const permit = await gate.authorize(capability, args, {
        signal,
        definitionDigest: tool.digest,
        traceparent: typeof traceparent === "string" ? traceparent : undefined,
        onWarn: ({ reason }) => log(`${capability}: ${reason}`),
        onPending({ id, expires_at, url }) {
          approval = { id, expires_at };
          log(`${capability} waits for approval at ${url}`);
          stopHeartbeat = progress.keepAlive(progressToken, `Waiting for approval at ${url}`);
        },
      });
      if (permit.decision !== "approved") return { permit };
      // The wait may have been long.
      tools.forget();
      const now = await tools.find(name, request, signal).catch(() => undefined);
      if (now?.sortedDigest === tool.sortedDigest) return { permit, approval };
      await gate.report(permit, "failed");
      throw new DeniedError("definition_changed", "It changed or went away while the call waited for approval.");
    } finally {
      stopHeartbeat();
    }
  }

  async #run(request: JSONRPCRequest, tool: GatedTool, leave: Leave, signal: AbortSignal): Promise<JSONRPCResponse> {
    const { permit } = leave;
    const { name, schema } = tool.definition;
    const { gate, upstream } = this.parts;
    // Named one by one: a server that ignores case would take an unchecked "Arguments" for the arguments.
    const { _meta, task, inputResponses, requestState } = request.params!;
    const params = { name, arguments: permit.args, _meta, task, inputResponses, requestState };
    const headers = isEnveloped(request) ? Object.fromEntries(paramHeaders(schema, permit.args)) : undefined;
    const response = await upstream.request({ ...request, params }, signal, headers).catch(async (error: Error) => {
      signal.throwIfAborted();
      // Without an outcome entry, the log shows the outcome as unknown.
      if (!isUnprocessedRequest(error)) throw new Error(`The tool may have run. ${error.message}`, { cause: error });
      await gate.report(permit, "failed");
      throw error;
    });

    const result = "result" in response ? response.result : undefined;
    if (result?.resultType === "input_required") {
      this.#continuations.keep([name, tool.sortedDigest], leave, result.requestState);
    } else if (result?.resultType !== "task" && result?.task === undefined) {
      await gate.report(permit, result && !result.isError ? "succeeded" : "failed");
    }
    return permit.warning === undefined ? response : withNotice(response, `Countersign warns: ${permit.warning}`);
  }
}
