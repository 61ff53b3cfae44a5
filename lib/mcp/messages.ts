import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type JSONRPCRequest,
  type JSONRPCResponse,
  PROTOCOL_VERSION_META_KEY,
  type RequestId,
} from "@modelcontextprotocol/client";

/** Of one message, in either direction. */
export const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;
const ENVELOPE = [PROTOCOL_VERSION_META_KEY, CLIENT_CAPABILITIES_META_KEY, CLIENT_INFO_META_KEY];

/** From revision 2026-07-28 there is no handshake, and each request says who is asking. */
export function isEnveloped({ params }: JSONRPCRequest): boolean {
  return params?._meta?.[PROTOCOL_VERSION_META_KEY] !== undefined;
}

/** What a request of the proxy's own needs in order to be of the same generation as this one. */
export function envelopeOf(request: JSONRPCRequest): JSONRPCRequest["params"] {
  if (!isEnveloped(request)) return {};
  return { _meta: Object.fromEntries(ENVELOPE.map((key) => [key, request.params!._meta![key]])) };
}

export function failure(id: RequestId, code: number, message: string): JSONRPCResponse {
  return { jsonrpc: "2.0", id, error: { code, message } };
}

/** A result, not a protocol error, so that clients show it to the model. */
export function toolError(request: JSONRPCRequest, text: string): JSONRPCResponse {
  const result = { content: [{ type: "text", text }], isError: true };
  return {
    jsonrpc: "2.0",
    id: request.id,
    result: isEnveloped(request) ? { ...result, resultType: "complete" } : result,
  };
}

export function withNotice(response: JSONRPCResponse, text: string): JSONRPCResponse {
  if ("error" in response)
    return { ...response, error: { ...response.error, message: `${response.error.message}\n${text}` } };
  const { content } = response.result;
  if (!Array.isArray(content)) return response;
  return { ...response, result: { ...response.result, content: [...content, { type: "text", text }] } };
}

/** Standard output belongs to the protocol. */
export function log(text: string): void {
  console.error(`countersign: ${text}`);
}
