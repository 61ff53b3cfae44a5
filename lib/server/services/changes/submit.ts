import { z } from "zod";
import { MAX_NOTE_LENGTH, type Submitted } from "@/lib/contracts/changes";
import { canonicalJson, digestOfBytes, digestOfJson } from "@/lib/json/canonical";
import { newId } from "../../ids";
import type { LogTransaction } from "../../log/transaction";
import { type Actor, actorName } from "../actor";
import { refuseBorrowedPassword, refuseUnlessAdmin } from "./participant";
import type { Authority, Payload } from "./payload";
import { readRule } from "./rule";

export const noteInput = z
  .string()
  .trim()
  .max(MAX_NOTE_LENGTH, `must have at most ${MAX_NOTE_LENGTH} characters`)
  .transform((text) => text.toWellFormed())
  .default("");

interface Submission<Result> {
  payload: Payload;
  /** False for a change of a guarded kind that grants nothing, such as a new description. */
  isGuarded?: boolean;
  note?: string;
  apply(authority: Authority): Promise<Result>;
}

/** The one way to make a guarded change: applies it, or logs it as a proposal that waits for a second admin. */
export async function submit<Result extends object>(
  transaction: LogTransaction,
  actor: Actor,
  { payload, isGuarded = true, note, apply }: Submission<Result>,
): Promise<Submitted<Result>> {
  const demoted = actor.kind === "user" && (await refuseUnlessAdmin(transaction, actor));
  if (demoted) throw demoted;
  if (actor.kind !== "user" || !isGuarded || !(await readRule(transaction)).isInForce) {
    return { status: "applied", ...(await apply({ actor: actorName(actor) })) };
  }
  const borrowed = await refuseBorrowedPassword(transaction, actor);
  if (borrowed) throw borrowed;

  const changeId = `chg_${newId()}`;
  const document = canonicalJson(payload);
  await transaction.db.changePayload.createMany({ data: { changeId, document } });
  transaction.append(
    {
      type: "change_proposed",
      actor: actorName(actor),
      change_id: changeId,
      kind: payload.kind,
      email: payload.kind === "access" ? payload.subject.email : undefined,
      subject_digest: digestOfJson(payload.subject),
      payload_digest: digestOfBytes(document),
    },
    note ? { note } : undefined,
  );
  transaction.announce({ topic: "change" });
  return { status: "waiting", changeId };
}
