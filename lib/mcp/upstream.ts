import {
  type JSONRPCMessage,
  type JSONRPCNotification,
  type JSONRPCRequest,
  type JSONRPCResponse,
  type RequestId,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { unlessAborted } from "@/lib/sdk/waiting";
import { explainHttpError } from "./http";
import { decodeLargeIntegers, encodeLargeIntegers } from "./large-integers";
import { isEnveloped, log } from "./messages";
import { sayGoodbye } from "./transport";

interface UpstreamListeners {
  /** Whatever the server sends that answers no request. */
  onPush(message: JSONRPCRequest | JSONRPCNotification): void;
  onGone(why: string): void;
}

/** The MCP server behind the proxy. Messages pass as they are, so the client and the server negotiate for themselves. */
export class Upstream {
  readonly #waiting = new Map<RequestId | undefined, (response: JSONRPCResponse) => void>();
  readonly #http: StreamableHTTPClientTransport | undefined;

  constructor(private readonly transport: Transport) {
    this.#http = transport instanceof StreamableHTTPClientTransport ? transport : undefined;
  }

  async start({ onPush, onGone }: UpstreamListeners): Promise<void> {
    await this.transport.start();
    this.transport.onmessage = (received) => {
      const message = decodeLargeIntegers(received);
      if ("method" in message) onPush(message);
      else this.#waiting.get(message.id)?.(message);
    };
    this.transport.onclose = () => onGone("The MCP server has stopped.");
    this.transport.onerror = (error) => {
      log((explainHttpError(error) as Error).message);
      // Only a new handshake would help, and a client on stdio makes one when it starts the proxy again.
      const isForgotten = error instanceof SdkHttpError && error.status === 404 && this.#http?.sessionId !== undefined;
      if (isForgotten && error.message.includes("POST")) onGone("The MCP server has ended the session.");
    };
  }

  /** Rejects if there will be no answer. Aborting cancels the request at the server. */
  async request(
    request: JSONRPCRequest,
    signal: AbortSignal,
    headers?: Record<string, string>,
  ): Promise<JSONRPCResponse> {
    signal.throwIfAborted();
    const { id } = request;
    const cancelsByHangingUp = this.#http !== undefined && isEnveloped(request);
    const answer = new Promise<JSONRPCResponse>((resolve, reject) => {
      this.#waiting.set(id, resolve);
      const onRequestStreamEnd = (): void => reject(new Error("The MCP server hung up without answering."));
      const requestSignal = cancelsByHangingUp ? signal : undefined;
      this.transport.send(encodeLargeIntegers(request), { headers, requestSignal, onRequestStreamEnd }).catch(reject);
    });
    try {
      const response = await unlessAborted(answer, signal);
      const version = request.method === "initialize" && "result" in response && response.result.protocolVersion;
      if (typeof version === "string") this.transport.setProtocolVersion?.(version);
      return response;
    } catch (error) {
      if (signal.aborted && !cancelsByHangingUp) {
        this.tell({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: id } });
      }
      throw explainHttpError(error);
    } finally {
      this.#waiting.delete(id);
    }
  }

  /** For a notification or a response. The transport reports its own failures. */
  tell(message: JSONRPCMessage): void {
    this.transport.send(encodeLargeIntegers(message)).catch(() => {});
  }

  close(): Promise<void> {
    return sayGoodbye(this.transport);
  }
}
