// Executors and vault patterns are rows of the sealed configuration, so an edit by SQL is never loaded.
import type { Executor } from "@/lib/contracts/loop-settings";
import { Problem } from "@/lib/contracts/problem";
import type { VaultPattern } from "@/lib/loop/vault/types";
import type { Keys } from "../../keys";
import type { Configuration } from "../../log/configuration";
import { decrypt, encrypt } from "../../log/encryption";
import type { LogTransaction } from "../../log/transaction";
import type { LogView } from "../../log/view";

interface Values {
  executor: Executor;
  pattern: VaultPattern;
}
type Kind = keyof Values;

const placeOf = (kind: Kind, name: string): string => `loop_settings/${kind}/${name}`;

/** Oldest first. `only` picks one by its name. */
export function readLoopSettings<Of extends Kind>(
  keys: Keys,
  { loopSettings }: Configuration,
  kind: Of,
  only?: string,
): (Values[Of] & { logIndex: number })[] {
  return loopSettings
    .filter((row) => row.kind === kind && row.name === (only ?? row.name))
    .map(({ name, value, logIndex }) => {
      const text = decrypt(keys, placeOf(kind, name), Buffer.from(value, "base64"));
      if (text === undefined) throw new Problem("invalid_setup", `The key file lacks the key of the ${kind} ${name}.`);
      return { ...(JSON.parse(text) as Values[Of]), logIndex };
    });
}

/** The index of the entry that set a setting, or null if there is no such setting. */
export async function findSettingIndex({ db }: Pick<LogView, "db">, kind: Kind, name: string): Promise<number | null> {
  const row = await db.loopSetting.findUnique({ where: { kind_name: { kind, name } }, select: { logIndex: true } });
  return row && Number(row.logIndex);
}

export async function putLoopSetting<Of extends Kind>(
  { db, keys }: LogTransaction,
  { kind, name, logIndex }: { kind: Of; name: string; logIndex: number },
  value: Values[Of],
): Promise<void> {
  const data = { value: encrypt(keys, placeOf(kind, name), JSON.stringify(value)), logIndex };
  await db.loopSetting.upsert({ where: { kind_name: { kind, name } }, update: data, create: { kind, name, ...data } });
}

export async function deleteLoopSetting({ db }: LogTransaction, kind: Kind, name: string): Promise<void> {
  const { count } = await db.loopSetting.deleteMany({ where: { kind, name } });
  if (count === 0) throw new Problem("not_found", `There is no ${kind} named ${name}.`);
}
