import { z } from "zod";
import type { Submitted } from "@/lib/contracts/changes";
import { type Executor, executorSchema, type ExecutorView } from "@/lib/contracts/loop-settings";
import { parseInput, Problem } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import type { LogTransaction } from "../../log/transaction";
import { type Actor, actorName, authorize } from "../actor";
import type { Authority } from "../changes/payload";
import { encryptSecretText } from "../changes/secret-text";
import { submit } from "../changes/submit";
import { hostOf } from "../notifications/address";
import { refuseReserved } from "../notifications/resolve";
import { computeRevision, requireRevision } from "../stale-edit";
import { deleteLoopSetting, findSettingIndex, putLoopSetting, readLoopSettings } from "./store";

const addInput = executorSchema.extend({ revision: z.string().optional() });
const removeInput = addInput.pick({ namespace: true, revision: true });

export async function listExecutors({ log, keys }: Gate, actor: Actor): Promise<ExecutorView[]> {
  authorize(actor, "loop.manage");
  const configuration = await log.configuration();
  return readLoopSettings(keys, configuration, "executor")
    .map(({ namespace, kind, url, logIndex }) => ({
      namespace,
      kind,
      origin: new URL(url).origin,
      capabilities: configuration.namespaces.find(({ name }) => name === namespace)?.capabilities.length ?? 0,
      revision: computeRevision(logIndex),
    }))
    .sort((left, right) => (left.namespace < right.namespace ? -1 : 1));
}

export async function storeExecutor(
  transaction: LogTransaction,
  authority: Authority,
  executor: Executor,
): Promise<object> {
  const { namespace, kind, url } = executor;
  const entry = { type: "executor_added", ...authority, namespace, kind } as const;
  const logIndex = transaction.append(entry, { origin: new URL(url).origin });
  await putLoopSetting(transaction, { kind: "executor", name: namespace, logIndex }, executor);
  return {};
}

/**
 * Replaces the namespace's executor if it has one. It receives real arguments, so this is a guarded change.
 * `revision` is that of the executor which the form showed for the namespace, or of null if it showed none.
 */
export async function addExecutor({ log }: Gate, actor: Actor, input: z.input<typeof addInput>): Promise<Submitted> {
  authorize(actor, "loop.manage");
  const { revision, ...executor } = parseInput(addInput, input);
  const { namespace, kind, url } = executor;
  if (namespace.includes(".")) {
    throw new Problem("invalid_request", `A namespace has no dot. Did you mean ${namespace.split(".")[0]}?`);
  }
  await refuseReserved(hostOf(url));
  return log.reconfigure(async (transaction) => {
    const baseIndex = await findSettingIndex(transaction, "executor", namespace);
    requireRevision(revision, baseIndex, `The executor of ${namespace}`);
    // Normalised, so that the approver sees the host that will be called, in ASCII.
    const { secret, textDigest } = encryptSecretText(transaction.keys, new URL(url).href);
    return submit(transaction, actor, {
      payload: { kind: "executor", subject: { namespace, kind, textDigest }, secret, baseIndex },
      apply: (authority) => storeExecutor(transaction, authority, executor),
    });
  });
}

export async function removeExecutor({ log }: Gate, actor: Actor, input: z.input<typeof removeInput>): Promise<void> {
  authorize(actor, "loop.manage");
  const { namespace, revision } = parseInput(removeInput, input);
  await log.reconfigure(async (transaction) => {
    requireRevision(
      revision,
      await findSettingIndex(transaction, "executor", namespace),
      `The executor of ${namespace}`,
    );
    await deleteLoopSetting(transaction, "executor", namespace);
    transaction.append({ type: "executor_removed", actor: actorName(actor), namespace });
  });
}
