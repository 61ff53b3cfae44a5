import { identifier, shortName } from "@/lib/contracts/identifiers";
import { stringifyExactJson } from "@/lib/json/large-integers";
import { parseStrictJson } from "@/lib/json/strict";
import { isJsonObject, type Json } from "@/lib/json/value";
import { DEFAULT_AGENT, type Subject } from "@/lib/policy/policy";

/** A request as the text in a form's fields. */
export type RequestFields = {
  capability: string;
  agent: string;
  args: string;
  context: NonNullable<Subject["context"]>;
};
export type RequestFaults = Partial<Record<"capability" | "agent" | "args", string>>;

export const BLANK_REQUEST: RequestFields = { capability: "", agent: "", args: "", context: {} };

export function fieldsOfRequest({ capability, agent, args, context = {} }: Subject): RequestFields {
  return { capability, agent, args: Object.keys(args).length > 0 ? stringifyExactJson(args, 2) : "", context };
}

/** As strict as the agent API. There is a subject once nothing is wrong or missing. */
export function readRequest(fields: RequestFields): { subject?: Subject; faults: RequestFaults } {
  const [capability, agent] = [fields.capability.trim(), fields.agent.trim() || DEFAULT_AGENT];
  const faults: RequestFaults = {
    capability: capability ? identifier.safeParse(capability).error?.issues[0]?.message : undefined,
    agent: shortName.safeParse(agent).error?.issues[0]?.message,
  };
  let args: Json;
  try {
    args = parseStrictJson(fields.args.trim() || "{}", { allowsLargeIntegers: true });
  } catch (error) {
    return { faults: { ...faults, args: (error as Error).message } };
  }
  if (!isJsonObject(args)) return { faults: { ...faults, args: "The arguments must be a JSON object." } };
  if (!capability || faults.capability || faults.agent) return { faults };
  const context = Object.entries(fields.context).filter(([, value]) => value !== undefined);
  return {
    faults,
    subject: { agent, capability, args, ...(context.length > 0 && { context: Object.fromEntries(context) }) },
  };
}
