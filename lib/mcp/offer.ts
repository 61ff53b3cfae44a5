import { MAX_OFFERED_TOOLS, type OfferBody, offerBodySchema, type OfferedTool } from "@/lib/contracts/offers";
import type { Connection } from "@/lib/sdk/connection";
import { ApiError } from "@/lib/sdk/errors";
import { type ListedTool, OFFER_CAPACITY } from "./definitions";

const OFFER_TIMEOUT_MS = 15_000;

/** Splits `tools` into parts that each fit in one request. An empty list is one empty part. */
function splitOffer(tools: readonly ListedTool[]): OfferedTool[][] {
  const parts: OfferedTool[][] = [[]];
  let byteCount = 0;
  let valueCount = 0;
  for (const tool of tools) {
    byteCount += tool.byteCount;
    valueCount += tool.valueCount;
    const isFull = parts.at(-1)!.length === MAX_OFFERED_TOOLS;
    if (isFull || byteCount > OFFER_CAPACITY.byteCount || valueCount > OFFER_CAPACITY.valueCount) {
      parts.push([]);
      ({ byteCount, valueCount } = tool);
    }
    parts.at(-1)!.push(tool.definition);
  }
  return parts;
}

/** Offers `tools` to the catalog, and yields the answer to each part. `onRefusal` gets the reason if one is not kept. */
export async function* sendOffer(
  gate: Connection,
  namespace: string,
  tools: readonly ListedTool[],
  onRefusal: (reason: string) => void,
): AsyncGenerator<OfferBody> {
  async function post(request: object): Promise<OfferBody> {
    const signal = AbortSignal.timeout(OFFER_TIMEOUT_MS);
    return offerBodySchema.parse(
      await gate.send({ method: "POST", path: "/offers", body: JSON.stringify(request), signal }),
    );
  }
  const parts = splitOffer(tools);
  for (const [index, definitions] of parts.entries()) {
    const request = { namespace, tools: definitions, part: index, part_count: parts.length };
    yield await post(request).catch((error: unknown) => {
      if (!(error instanceof ApiError) || error.code !== "too_many_offers") throw error;
      onRefusal(error.message);
      return post({ ...request, dry_run: true });
    });
  }
}
