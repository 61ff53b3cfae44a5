import type { IncomingMessage } from "node:http";
import { MAX_REQUEST_BYTES } from "@/lib/contracts/decisions";
import { Problem } from "@/lib/contracts/problem";
import { LARGE_INTEGERS_HEADER } from "@/lib/json/large-integers";
import { JsonError, JsonSizeError, parseStrictJson } from "@/lib/json/strict";
import type { Json } from "@/lib/json/value";
import { reserveBody, reserveValues } from "./body-budget";

function crowded(): Problem {
  return new Problem("overloaded", "Too many large requests are under way. Try again shortly.");
}

function tooLarge(): Problem {
  return new Problem("too_large", `The request is larger than ${MAX_REQUEST_BYTES / 1024 / 1024} MiB.`);
}

/** Past a limit nothing more is kept. The rest is read and dropped, so that the client gets to see the refusal. */
export function readJson(request: IncomingMessage): Promise<Json> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers["content-length"]) > MAX_REQUEST_BYTES) throw tooLarge();
    const chunks: Buffer[] = [];
    let size = 0;
    let isRefused = false;
    request.on("data", (chunk: Buffer) => {
      if (isRefused) return;
      size += chunk.length;
      if (size <= MAX_REQUEST_BYTES && reserveBody(request, size)) return void chunks.push(chunk);
      isRefused = true;
      chunks.length = 0;
      reject(size > MAX_REQUEST_BYTES ? tooLarge() : crowded());
    });
    request.on("error", () => reject(new Problem("invalid_request", "The request was cut off.")));
    request.on("end", () => {
      if (isRefused) return;
      const onValueCount = (valueCount: number): void => {
        if (!reserveValues(request, size, valueCount)) throw crowded();
      };
      const allowsLargeIntegers = request.headers[LARGE_INTEGERS_HEADER] === "exact";
      try {
        resolve(
          parseStrictJson(chunks.length === 1 ? chunks.pop()! : Buffer.concat(chunks.splice(0)), {
            allowsLargeIntegers,
            onValueCount,
          }),
        );
      } catch (error) {
        const code = error instanceof JsonSizeError ? "too_large" : "malformed_json";
        reject(error instanceof JsonError ? new Problem(code, error.message) : error);
      }
    });
  });
}
