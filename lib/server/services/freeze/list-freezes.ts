import type { Freeze } from "@/lib/contracts/freezes";
import { isTampering } from "@/lib/contracts/problem";
import { bareName } from "@/lib/evidence/actor";
import type { Gate } from "../../gate";
import { readAttachments } from "../../log/attachments";
import type { Configuration } from "../../log/configuration";
import { searchLog } from "../../log/search";
import type { LogView } from "../../log/view";
import { type Actor, isAllowed } from "../actor";
import { proveTyped } from "../changes/standing";
import { computeRevision } from "../stale-edit";

/** Bounds the cost of the banner. Older notes remain in the log. */
const MAX_REPEATS = 20;

interface FreezeStatus {
  freezes: Freeze[];
  /** The agents that the actor could stop. */
  agents: string[];
}

/** The freezes in force. `frozen` must not be empty. */
export async function readFreezes(
  view: LogView,
  { frozen, frozenAt }: Pick<Configuration, "frozen" | "frozenAt">,
): Promise<Freeze[]> {
  const indexes = [...frozen].map((scope) => frozenAt.get(scope)!);
  const page = { after: Math.min(...indexes), before: view.head.size, order: "newest" } as const;
  const later = await searchLog(view.db, { types: ["frozen"] }, { ...page, limit: MAX_REPEATS + indexes.length });
  const entries = await proveTyped(view, ["frozen"], [...new Set([...indexes, ...later.toReversed()])]);
  const notes = await readAttachments(view, entries);
  const requests = entries.map(({ index, entry }, position) => ({
    index,
    agent: entry.agent ?? null,
    request: { by: bareName(entry.actor), at: entry.at, note: (notes[position]?.fields.note as string) ?? null },
  }));
  return requests.slice(0, indexes.length).map(({ index, agent, request }) => {
    const repeats = requests.filter((other) => other.agent === agent && other.index > index);
    const revision = computeRevision(repeats.at(-1)?.index ?? index);
    return { agent, ...request, repeats: repeats.map((other) => other.request), revision };
  });
}

/** For the banner on every page. A log that fails its checks has a banner of its own, which this must not hide. */
export async function freezeStatus({ log }: Gate, actor: Actor): Promise<FreezeStatus> {
  try {
    const configuration = await log.configuration();
    const { frozen, keyByHash } = configuration;
    const agents = isAllowed(actor, "agents.freeze")
      ? [...new Set([...keyByHash.values()].map(({ agent }) => agent))].sort()
      : [];
    if (frozen.size === 0) return { freezes: [], agents };
    return { freezes: await readFreezes(await log.view(), configuration), agents };
  } catch (error) {
    if (isTampering(error)) return { freezes: [], agents: [] };
    throw error;
  }
}
