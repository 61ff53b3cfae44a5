import type { Access } from "@/lib/contracts/changes";
import { may } from "@/lib/contracts/roles";
import { actorNamed } from "@/lib/evidence/actor";
import { sameHash } from "@/lib/evidence/tree";
import { canonicalJson } from "@/lib/json/canonical";
import type { FeedToken } from "../../db/generated/client";
import type { Keys } from "../../keys";
import type { LogView } from "../../log/view";
import { entriesAfter } from "../changes/standing";

export function sealOf(keys: Keys, row: Omit<FeedToken, "seal">): Buffer<ArrayBuffer> {
  const { id, name, hash, createdBy, createdAt, logIndex } = row;
  return keys.seal("feed token", canonicalJson([id, name, hash, createdBy, createdAt.toJSON(), String(logIndex)]));
}

export function mayHoldFeedToken({ roles, disabled }: Pick<Access, "roles" | "disabled">): boolean {
  return !disabled && may(roles, "log.export");
}

/**
 * The MAC detects a row that was inserted or edited, and the log one that was put back after its revocation. The log
 * also shows a creator who lost access under a release that left their tokens in the table.
 */
export async function getTokenStatus(view: LogView, row: FeedToken): Promise<"active" | "ended" | "tampered"> {
  if (!sameHash(sealOf(view.keys, row), row.seal)) return "tampered";
  const creator = actorNamed(row.createdBy, "user");
  for await (const { entry } of entriesAfter(view, ["feed_token_revoked", "user_changed"], Number(row.logIndex))) {
    if (entry.type === "feed_token_revoked" && entry.token_id === row.id) return "tampered";
    if (entry.type === "user_changed" && entry.email === creator && !mayHoldFeedToken(entry)) return "ended";
  }
  return "active";
}
