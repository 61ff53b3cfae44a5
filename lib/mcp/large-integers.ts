// The MCP transports call `JSON.parse` and `JSON.stringify` themselves, which would change a large integer. So each one
// is a marked string while a transport parses it, a `bigint` inside the proxy, and raw JSON when a transport writes it.
import { randomUUID } from "node:crypto";
import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/client";
import { mayContainLargeInteger, parseLargeInteger } from "@/lib/json/large-integers";
import { MAX_MESSAGE_BYTES } from "./messages";

/** Random and never sent, so no string in a message starts with it. */
const MARKER = `${randomUUID()}:`;
const ESCAPE_QUOTE_OR_NUMBER = /\\.|"|-?\d[\d.eE+-]*/g;

/** `line` is a line of JSON text. A JSON string has no line break, so each line starts outside one. */
function markLine(line: string): string {
  let isInString = false;
  return line.replace(ESCAPE_QUOTE_OR_NUMBER, (token) => {
    if (token === '"') isInString = !isInString;
    const integer = isInString ? undefined : parseLargeInteger(token);
    return integer === undefined ? token : `"${MARKER}${integer}"`;
  });
}

/** Marks the large integers in a byte stream of JSON lines or of server-sent events. */
class IntegerMarker {
  /** Latin-1, which maps each byte to one character. */
  #partialLine = "";

  constructor(private readonly isEventStream: boolean) {}

  /** Returns the lines that `chunk` completes. */
  push(chunk: Uint8Array): Buffer {
    const text = Buffer.from(chunk).toString("latin1");
    const end = Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r")) + 1;
    this.#partialLine += end > 0 ? text.slice(0, end) : text;
    if (this.#partialLine.length > MAX_MESSAGE_BYTES) {
      throw new Error(`A message is larger than ${MAX_MESSAGE_BYTES / 2 ** 20} MiB.`);
    }
    if (end === 0) return Buffer.alloc(0);
    const lines = this.flush();
    this.#partialLine = text.slice(end);
    return lines;
  }

  /** Returns all the bytes that are held. */
  flush(): Buffer {
    const text = this.#partialLine.replace(this.isEventStream ? /^data:.*/gm : /.+/g, (line) =>
      mayContainLargeInteger(line) ? markLine(line) : line,
    );
    this.#partialLine = "";
    return Buffer.from(text, "latin1");
  }
}

/** Makes a stdio transport mark large integers. It offers no hook for its input other than its private buffer. */
export function markStdioInput<Stdio extends Transport>(transport: Stdio): Stdio {
  const { _readBuffer: buffer } = transport as unknown as { _readBuffer: { append(chunk: Buffer): void } };
  const append = buffer.append.bind(buffer);
  const marker = new IntegerMarker(false);
  buffer.append = (chunk) => append(marker.push(chunk));
  return transport;
}

/** `response` with its large integers marked. */
export function markResponse(response: Response): Response {
  if (!response.ok || !response.body) return response;
  const marker = new IntegerMarker(/^text\/event-stream/i.test(response.headers.get("content-type") ?? ""));
  const marking = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, controller) => controller.enqueue(marker.push(chunk)),
    flush: (controller) => controller.enqueue(marker.flush()),
  });
  return new Response(response.body.pipeThrough(marking), response);
}

/** Copies only the arrays and objects in which `convert` changes a scalar. */
function mapScalars(value: unknown, convert: (scalar: unknown) => unknown): unknown {
  if (typeof value !== "object" || value === null) return convert(value);
  const source = value as Record<string, unknown>;
  let copy: Record<string, unknown> | undefined;
  for (const key of Object.keys(source)) {
    const item = mapScalars(source[key], convert);
    if (Object.is(item, source[key])) continue;
    copy ??= (Array.isArray(value) ? [...value] : { ...value }) as Record<string, unknown>;
    copy[key] = item;
  }
  return copy ?? value;
}

/** A received message with a `bigint` for each marked string. */
export function decodeLargeIntegers(message: JSONRPCMessage): JSONRPCMessage {
  return mapScalars(message, (scalar) =>
    typeof scalar === "string" && scalar.startsWith(MARKER) ? BigInt(scalar.slice(MARKER.length)) : scalar,
  ) as JSONRPCMessage;
}

/** A message to send, with raw JSON for each `bigint`. */
export function encodeLargeIntegers(message: JSONRPCMessage): JSONRPCMessage {
  return mapScalars(message, (scalar) =>
    typeof scalar === "bigint" ? JSON.rawJSON(String(scalar)) : scalar,
  ) as JSONRPCMessage;
}

/** `value` as `JSON.parse` would have read it. */
export function roundLargeIntegers<Value>(value: Value): Value {
  return mapScalars(value, (scalar) => (typeof scalar === "bigint" ? Number(scalar) : scalar)) as Value;
}
