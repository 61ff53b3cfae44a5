import { randomBytes } from "node:crypto";
import { z } from "zod";
import type { FeedTokenSummary, IssuedFeedToken } from "@/lib/contracts/feed";
import { shortName } from "@/lib/contracts/identifiers";
import { parseInput, Problem } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import { randomHex } from "../../ids";
import type { LogTransaction } from "../../log/transaction";
import { type Actor, actorName, authorize } from "../actor";
import { hashApiKey } from "../agents/authenticate";
import { findAccount } from "../people/account";
import { getTokenStatus, mayHoldFeedToken, sealOf } from "./token-row";

/** A token can read the whole log, so making one takes the right to export it. */
export async function addFeedToken({ log }: Gate, actor: Actor, input: { name: string }): Promise<IssuedFeedToken> {
  authorize(actor, "log.export");
  const { name } = parseInput(z.strictObject({ name: shortName }), input);
  const id = randomHex(6);
  const token = `csfeed_${id}_${randomBytes(32).toString("base64url")}`;
  const createdBy = actorName(actor);
  return log.transact(async (transaction) => {
    const { db, keys, now } = transaction;
    // The session's roles were read before the lock was taken.
    const account = actor.kind === "user" && (await findAccount(transaction, actor.email));
    if (account && !mayHoldFeedToken(account)) throw new Problem("forbidden", "You are no longer an auditor.");
    const index = transaction.append({ type: "feed_token_added", actor: createdBy, token_id: id, name });
    const row = { id, name, hash: hashApiKey(token), createdBy, createdAt: new Date(now), logIndex: BigInt(index) };
    await db.feedToken.create({ data: { ...row, seal: sealOf(keys, row) } });
    return { name, token };
  });
}

/** Deletes the tokens that match `where`, logs each revocation under `actor` and returns their count. */
export async function revokeFeedTokens(
  transaction: LogTransaction,
  actor: string,
  where: { id?: string; createdBy?: string } = {},
): Promise<number> {
  const rows = await transaction.db.feedToken.findMany({ where, orderBy: { logIndex: "asc" } });
  await transaction.db.feedToken.deleteMany({ where });
  // A planted row may hold anything, and must still be removable.
  const loggable = shortName.catch("unknown");
  for (const { id, name } of rows) {
    transaction.append({ type: "feed_token_revoked", actor, token_id: loggable.parse(id), name: loggable.parse(name) });
  }
  return rows.length;
}

export async function revokeFeedToken({ log }: Gate, actor: Actor, input: { id: string }): Promise<void> {
  authorize(actor, "feed.revoke");
  const where = parseInput(z.object({ id: z.string() }), input);
  const count = await log.transact((transaction) => revokeFeedTokens(transaction, actorName(actor), where));
  if (count === 0) throw new Problem("not_found", "That token does not exist or is already revoked.");
}

export async function listFeedTokens({ log }: Gate, actor: Actor): Promise<FeedTokenSummary[]> {
  authorize(actor, "log.read");
  const view = await log.view();
  const rows = await view.db.feedToken.findMany({ orderBy: { logIndex: "desc" } });
  return Promise.all(
    rows.map(async (row) => {
      const { id, name, createdBy, createdAt } = row;
      const status = await getTokenStatus(view, row);
      return {
        id,
        name,
        createdBy,
        createdAt: createdAt.toISOString(),
        isValid: status !== "tampered",
        hasEnded: status === "ended",
      };
    }),
  );
}
