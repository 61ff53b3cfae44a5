import { Problem } from "@/lib/contracts/problem";

/** Several times the largest input, which is the rejection of a whole page of the queue. */
const MAX_BODY_KIB = 256;

/** Counts bytes as they arrive, because a reverse proxy may remove `Content-Length`. */
export async function readActionBody(request: Request): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let byteCount = 0;
  for await (const chunk of request.body ?? []) {
    byteCount += chunk.length;
    if (byteCount > MAX_BODY_KIB * 1024) throw new Problem("too_large", `The request is over ${MAX_BODY_KIB} KiB.`);
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    throw new Problem("malformed_json", "The request body is not JSON.");
  }
}
