import { z } from "zod";
import type { Submitted } from "@/lib/contracts/changes";
import { identifier } from "@/lib/contracts/identifiers";
import type { VaultPatternView } from "@/lib/contracts/loop-settings";
import { parseInput, Problem } from "@/lib/contracts/problem";
import { patternFault } from "@/lib/loop/vault/patterns";
import type { VaultPattern } from "@/lib/loop/vault/types";
import type { Gate } from "../../gate";
import type { LogTransaction } from "../../log/transaction";
import { type Actor, actorName, authorize } from "../actor";
import type { Authority } from "../changes/payload";
import { encryptSecretText } from "../changes/secret-text";
import { submit } from "../changes/submit";
import { computeRevision, requireRevision } from "../stale-edit";
import { deleteLoopSetting, putLoopSetting, readLoopSettings } from "./store";

/** Each is one more pass over every result. */
const MAX_PATTERNS = 50;

const patternInput = z.object({ name: z.string().trim(), pattern: z.string() });
const removeInput = z.object({ name: identifier, revision: z.string().optional() });

export async function listVaultPatterns({ log, keys }: Gate, actor: Actor): Promise<VaultPatternView[]> {
  authorize(actor, "loop.manage");
  return readLoopSettings(keys, await log.configuration(), "pattern").map(({ logIndex, ...pattern }) => ({
    ...pattern,
    revision: computeRevision(logIndex),
  }));
}

/** It applies to runs that start from now on. */
export async function addVaultPattern({ log }: Gate, actor: Actor, input: VaultPattern): Promise<void> {
  authorize(actor, "loop.manage");
  const { name, pattern } = parseInput(patternInput, input);
  const fault = patternFault({ name, pattern });
  if (fault) throw new Problem("invalid_request", fault);
  await log.reconfigure(async (transaction) => {
    const present = (await transaction.configuration()).loopSettings.filter(({ kind }) => kind === "pattern");
    if (present.some((other) => other.name === name)) {
      throw new Problem("already_exists", `There is already a pattern named ${name}.`);
    }
    if (present.length >= MAX_PATTERNS) throw new Problem("conflict", `There can be at most ${MAX_PATTERNS} patterns.`);
    const logIndex = transaction.append({ type: "vault_pattern_added", actor: actorName(actor), name }, { pattern });
    await putLoopSetting(transaction, { kind: "pattern", name, logIndex }, { name, pattern });
  });
}

export async function deleteVaultPattern(
  transaction: LogTransaction,
  authority: Authority,
  name: string,
): Promise<object> {
  await deleteLoopSetting(transaction, "pattern", name);
  transaction.append({ type: "vault_pattern_removed", ...authority, name });
  return {};
}

/** The model then gets what the pattern matched, so this is a guarded change. */
export async function removeVaultPattern(
  { log }: Gate,
  actor: Actor,
  input: z.input<typeof removeInput>,
): Promise<Submitted> {
  authorize(actor, "loop.manage");
  const { name, revision } = parseInput(removeInput, input);
  return log.reconfigure(async (transaction) => {
    const { keys } = transaction;
    const [stored] = readLoopSettings(keys, await transaction.configuration(), "pattern", name);
    if (!stored) throw new Problem("not_found", `There is no pattern named ${name}.`);
    requireRevision(revision, stored.logIndex, `The pattern ${name}`);
    const { secret, textDigest } = encryptSecretText(keys, stored.pattern);
    return submit(transaction, actor, {
      payload: { kind: "pattern_removal", subject: { name, textDigest }, secret, baseIndex: stored.logIndex },
      apply: (authority) => deleteVaultPattern(transaction, authority, name),
    });
  });
}
