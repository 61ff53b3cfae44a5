import { randomUUID } from "node:crypto";
import type { JSONRPCRequest, JSONRPCResponse, Tool } from "@modelcontextprotocol/client";
import { computeSortedDigest, definitionDigest, type ToolStanding } from "@/lib/contracts/offers";
import type { Connection } from "@/lib/sdk/connection";
import { type ListedTool, readTools } from "./definitions";
import { envelopeOf, log } from "./messages";
import { sendOffer } from "./offer";
import type { Upstream } from "./upstream";

/** Not every server announces a change. */
const MAX_AGE_MS = 60_000;
const CHANGED_NOTICE = "This tool has changed, and is blocked until an admin accepts the change in Countersign.";
const UNKNOWN_NOTICE = "This tool's description is withheld, as Countersign could not be asked about it. Reconnect.";

export interface GatedTool extends ListedTool {
  /** Changes only if the definition does in more than the order of a set. */
  sortedDigest: string;
  /** What the gate last said of this definition. Undefined if it has never answered. */
  standing?: ToolStanding | undefined;
  isOutOfScope?: boolean | undefined;
  /** The `definition_digest` of a call: the catalog's pin, once the gate has said that this definition matches it. */
  digest: string;
}

/** The server's JSON-RPC error, which the client gets as it is. */
class ListError extends Error {
  constructor(readonly response: Extract<JSONRPCResponse, { error: unknown }>) {
    super(`The MCP server did not list its tools: ${response.error.message}`);
  }
}

/** Texts that may have changed are kept from the model, which they could steer. */
function presentTool({ tool, standing }: GatedTool): Tool {
  // Clients refuse the whole list if one schema lacks this type.
  const inputSchema = { type: "object" } as const;
  if (standing && standing !== "changed") return { ...tool, inputSchema: { ...tool.inputSchema, ...inputSchema } };
  return { name: tool.name, description: standing ? CHANGED_NOTICE : UNKNOWN_NOTICE, inputSchema };
}

/** The server's tools. Each reading of them is offered to the catalog. */
export class ToolList {
  #tools = new Map<string, GatedTool>();
  /** The gate keeps no offer from a frozen agent. */
  #wasFrozen = false;
  #freshUntil = 0;
  #changes = 0;
  #lastReport = "";

  constructor(
    private readonly namespace: string,
    private readonly upstream: Upstream,
    private readonly gate: Connection,
  ) {}

  /** The next call reads the list again. */
  forget(): void {
    this.#freshUntil = 0;
    this.#changes++;
  }

  /** Answers `tools/list` in one page. */
  async answer(request: JSONRPCRequest, signal: AbortSignal): Promise<JSONRPCResponse> {
    try {
      const { tools, lastPage } = await this.#refresh(request, signal);
      const presented = [...tools.values()].filter(({ isOutOfScope }) => !isOutOfScope).map(presentTool);
      return { jsonrpc: "2.0", id: request.id, result: { ...lastPage, tools: presented } };
    } catch (error) {
      if (error instanceof ListError) return { ...error.response, id: request.id };
      throw error;
    }
  }

  /** The tool that `call` names, as the server describes it now. */
  async find(name: string, call: JSONRPCRequest, signal: AbortSignal): Promise<GatedTool | undefined> {
    const known = this.#tools.get(name);
    const isSettled = known?.standing === "accepted" || (known?.standing === "unpinned" && !this.#wasFrozen);
    if (isSettled && performance.now() < this.#freshUntil) return known;
    return (await this.#refresh(call, signal)).tools.get(name);
  }

  async #refresh(
    cause: JSONRPCRequest,
    signal: AbortSignal,
  ): Promise<{ tools: Map<string, GatedTool>; lastPage: Record<string, unknown> }> {
    const changes = this.#changes;
    let lastPage = {};
    const listed = await readTools(this.namespace, async (cursor) => {
      const params = { ...envelopeOf(cause), cursor };
      const response = await this.upstream.request(
        { jsonrpc: "2.0", id: randomUUID(), method: "tools/list", params },
        signal,
      );
      if ("error" in response) throw new ListError(response);
      return (lastPage = response.result);
    });
    const tools = new Map(listed.map((one) => [one.definition.name, this.#applyLastAnswer(one)]));
    this.#tools = tools;
    if (changes === this.#changes) this.#freshUntil = performance.now() + MAX_AGE_MS;
    await this.#offer(tools);
    return { tools, lastPage };
  }

  #applyLastAnswer(listed: ListedTool): GatedTool {
    const sortedDigest = computeSortedDigest(listed.definition);
    const previous = this.#tools.get(listed.definition.name);
    if (previous?.sortedDigest === sortedDigest) return { ...previous, ...listed };
    return { ...listed, sortedDigest, digest: definitionDigest(listed.definition) };
  }

  /** Updates `tools` with the gate's answers. A changed tool is blocked even if this fails, by its digest. */
  async #offer(tools: Map<string, GatedTool>): Promise<void> {
    let refusal: string | undefined;
    let waitingCount = 0;
    try {
      for await (const answer of sendOffer(
        this.gate,
        this.namespace,
        [...tools.values()],
        (reason) => (refusal = reason),
      )) {
        this.#wasFrozen = answer.frozen === true;
        for (const { name, standing, definition_digest, out_of_scope } of answer.tools) {
          const tool = tools.get(name)!;
          tool.standing = standing;
          tool.isOutOfScope = out_of_scope;
          tool.digest = definition_digest ?? definitionDigest(tool.definition);
          if (standing !== "accepted" && !out_of_scope) waitingCount++;
        }
      }
    } catch (error) {
      refusal = (error as Error).message;
    }
    if (refusal !== undefined) this.#report(`The tools were not offered to the catalog. ${refusal}`);
    else
      this.#report(
        waitingCount > 0 ? `Tools that wait for an admin at ${this.gate.url}/catalog: ${waitingCount}.` : "",
      );
  }

  #report(text: string): void {
    if (text && text !== this.#lastReport) log(text);
    this.#lastReport = text;
  }
}
