import { isFrozen } from "@/lib/approval/freeze";
import { Problem } from "@/lib/contracts/problem";
import { type LoopStatus, MODEL_HELP } from "@/lib/contracts/runs";
import type { Gate } from "../../gate";
import { type Actor, authorize, isAllowed } from "../actor";
import { actingAgents } from "./acting";
import { runnableNamespaces } from "./model/offered-tools";

export function requireModel({ settings }: Gate): void {
  if (!settings.loop.model) throw new Problem("loop_not_set_up", MODEL_HELP);
}

export async function loopStatus({ settings, log }: Gate, actor: Actor): Promise<LoopStatus> {
  authorize(actor, "runs.read");
  const configuration = await log.configuration();
  const { model } = settings.loop;
  const agents = isAllowed(actor, "runs.start") ? [...actingAgents(configuration).keys()] : [];
  return {
    model: model ? { name: model.name, host: new URL(model.url).host } : null,
    namespaces: runnableNamespaces(configuration).map(({ name }) => name),
    agents: agents.filter((agent) => !isFrozen(configuration.frozen, agent)).sort(),
  };
}
