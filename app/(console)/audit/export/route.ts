import { Readable } from "node:stream";
import { EXPORT_FORMATS } from "@/lib/contracts/export";
import type { Piece } from "@/lib/evidence/pieces";
import { guardRoute } from "@/lib/server/auth/guards";
import { exportLog } from "@/lib/server/services/export/export-log";
import { zipOf } from "@/lib/server/services/export/zip";
import { boundedText } from "../../../event-lines";
import { exportInputOf } from "./input";

const MAX_BODY_BYTES = 16 * 1024;

/** Takes the first piece now, so that a refusal comes before any header is sent. */
async function begun(pieces: AsyncGenerator<Piece>): Promise<AsyncIterable<Piece>> {
  const first = await pieces.next();
  return (async function* () {
    try {
      if (!first.done) yield first.value;
      yield* pieces;
    } finally {
      await pieces.return(undefined);
    }
  })();
}

async function* bytesOf(pieces: AsyncIterable<Piece>): AsyncGenerator<Uint8Array> {
  for await (const { text } of pieces) yield Buffer.from(text);
}

/** Reads only as fast as the browser does. An error breaks the connection, so that the download shows as failed. */
function pulled(source: Readable): ReadableStream<Uint8Array> {
  const chunks = source[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const next = await chunks.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    cancel: () => void source.destroy(),
  });
}

/** A POST, because it is logged: a link on another site must not be able to start one. */
export const POST = guardRoute("log.export", async ({ gate, actor }, request) => {
  const input = exportInputOf(await boundedText(request, MAX_BODY_BYTES));
  const pieces = await begun(exportLog(gate, actor, input));
  const { file } = EXPORT_FORMATS[input.format];
  const subject = input.filter.decision ?? new Date().toISOString().replace(/[-:]|\.\d+/g, "");
  return new Response(pulled(file ? Readable.from(bytesOf(pieces)) : zipOf(pieces)), {
    headers: {
      "Content-Type": file ? "application/octet-stream" : "application/zip",
      "Content-Disposition": `attachment; filename="countersign-${subject}-${file ?? `${input.format}.zip`}"`,
      "Cache-Control": "no-store",
    },
  });
});
