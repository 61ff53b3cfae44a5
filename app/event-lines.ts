import type { ActionFailure } from "@/lib/contracts/action";
import { Problem } from "@/lib/contracts/problem";
import { asProblem } from "@/lib/server/failure";

/** The request's body, if it states a length within the limit. */
export function boundedText(request: Request, maxBytes: number): Promise<string> {
  if (Number(request.headers.get("content-length") ?? Infinity) <= maxBytes) return request.text();
  throw new Problem("too_large", `The request is over ${maxBytes} bytes, or does not give its length.`);
}

/** Long work as a line of JSON per event. A failure is the last line, and the work stops when its reader leaves. */
export function eventLines(events: AsyncGenerator<object>): Response {
  const lines = new ReadableStream<string>({
    async pull(controller) {
      const next = await events.next().catch((error: unknown) => {
        const { code, message, details } = asProblem(error);
        return { done: false, value: { ok: false, code, message, details } satisfies ActionFailure };
      });
      if (next.done) controller.close();
      else controller.enqueue(`${JSON.stringify(next.value)}\n`);
    },
    cancel: async () => void (await events.return(undefined)),
  });
  const headers = {
    "Content-Type": "application/x-ndjson",
    "Cache-Control": "no-store, no-transform",
    "X-Accel-Buffering": "no",
  };
  return new Response(lines.pipeThrough(new TextEncoderStream()), { headers });
}
