// Work on whole files, which can take seconds. Inputs and results are plain data, as they cross threads.
import { allowRequester } from "@/lib/approval/allow-requester";
import type { OfferedTool } from "@/lib/contracts/offers";
import type { Capability, Namespace } from "@/lib/policy/catalog";
import { checkPolicy, type PolicyCheck } from "@/lib/policy/check";
import { compileCatalog, schemaErrors } from "@/lib/policy/compile-catalog";
import { relaxRule } from "@/lib/policy/edit/relax";
import { capabilityOf } from "@/lib/policy/offered";
import { parsePolicy } from "@/lib/policy/parse";
import { parseCatalog } from "@/lib/policy/parse-catalog";
import type { Policy } from "@/lib/policy/policy";
import type { Refusal } from "@/lib/policy/source/read";

type Read = { ok: true; policy: Policy };

export const TASKS = {
  readPolicy(text: string): Read | Refusal {
    const parsed = parsePolicy(text);
    return parsed.ok ? { ok: true, policy: parsed.policy } : parsed;
  },

  checkPolicy(
    text: string,
    namespaces: readonly Namespace[],
    agents?: readonly string[],
  ): (Read & Pick<PolicyCheck, "status" | "obstacles">) | Refusal {
    const parsed = parsePolicy(text);
    if (!parsed.ok) return parsed;
    const { status, obstacles } = checkPolicy(compileCatalog(namespaces), parsed, agents);
    return { ok: true, policy: parsed.policy, status, obstacles };
  },

  readCatalog(text: string): { ok: true; namespace: Namespace; faults: string[] } | Refusal {
    const parsed = parseCatalog(text);
    return parsed.ok ? { ...parsed, faults: schemaErrors(parsed.namespace) } : parsed;
  },

  capabilitiesOf: (tools: OfferedTool[]): Capability[] => tools.map(capabilityOf),

  allowRequester,
  relaxRule,
};

export type Tasks = typeof TASKS;
export type Job = { task: keyof Tasks; input: unknown[] };
