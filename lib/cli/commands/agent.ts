import { type Command, Option } from "commander";
import {
  type AgentSummary,
  DEFAULT_KEY_LIFETIME,
  DEFAULT_OVERLAP,
  describeOwner,
  describeScopes,
} from "@/lib/contracts/agents";
import { Problem } from "@/lib/contracts/problem";
import { describeRateLimit } from "@/lib/contracts/rate-limit";
import { repeated } from "../io";
import { operate } from "../operator";

const LIFETIME = ["--expires-in <time>", 'such as 90d, or "never"', DEFAULT_KEY_LIFETIME] as const;
const OWNER = ["--owner <email>", "the person on whose behalf the agent acts"] as const;
const SCOPE = [
  "--scope <glob>",
  "capabilities that it may ask for, such as 'support.*'; may repeat",
  repeated,
] as const;

interface SettingsOptions {
  owner?: string;
  scope?: string[];
  clearOwner?: true;
  clearScope?: true;
}

function getStatus({ revokedAt, isOwnerDisabled }: AgentSummary): string {
  return revokedAt ? "revoked" : isOwnerDisabled ? "owner_disabled" : "active";
}

async function printAgents({ json }: { json?: true }): Promise<void> {
  const agents = (await operate("listAgents", undefined)).map((agent) => ({
    name: agent.name,
    status: getStatus(agent),
    owner: agent.owner,
    scopes: agent.scopes,
    rate_limit: agent.rateLimit,
    created_at: agent.createdAt,
    last_request_at: agent.lastDecisionAt,
  }));
  if (json) return console.log(JSON.stringify(agents, null, 2));
  for (const { name, status, owner, scopes } of agents) {
    console.log([name, status, owner ?? "-", scopes.join() || "*"].join("\t"));
  }
}

async function changeAgent(name: string, { owner, scope, clearOwner, clearScope }: SettingsOptions): Promise<void> {
  const settings = { owner: clearOwner ? null : owner, scopes: clearScope ? [] : scope };
  if (settings.owner === undefined && settings.scopes === undefined) {
    throw new Problem("invalid_request", "Give --owner, --scope, --clear-owner or --clear-scope.");
  }
  const saved = await operate("setAgent", { name, ...settings });
  console.log(`Owner of ${name}: ${describeOwner(saved.owner)}. Scope: ${describeScopes(saved.scopes)}.`);
}

function addSettingsCommands(agent: Command): void {
  agent
    .command("add <name>")
    .description("create an agent and print its API key, once")
    .option(...OWNER)
    .option(...SCOPE)
    .option(...LIFETIME)
    .action(async (name: string, { owner, scope, expiresIn }: SettingsOptions & { expiresIn: string }) =>
      console.log((await operate("addAgent", { name, owner, scopes: scope, expiresIn })).apiKey),
    );
  agent
    .command("set <name>")
    .description("replace an agent's owner or scope; a new owner cancels its open approvals")
    .option(...OWNER)
    .option(...SCOPE)
    .addOption(new Option("--clear-owner", "make it a service agent").conflicts("owner"))
    .addOption(new Option("--clear-scope", "let it ask for every capability").conflicts("scope"))
    .action(changeAgent);
  agent
    .command("list")
    .description("print each agent's name, status, owner and scope")
    .option("--json", "print the list as JSON")
    .action(printAgents);
}

export function addAgentCommands(program: Command): void {
  const agent = program.command("agent").description("manage agents and their API keys");
  addSettingsCommands(agent);
  agent
    .command("rotate <name>")
    .description("print a new API key, once, and end the agent's other keys after an overlap")
    .option(...LIFETIME)
    .option("--overlap <time>", "how long the other keys go on working; 0s revokes them", DEFAULT_OVERLAP)
    .action(async (name: string, options: { expiresIn: string; overlap: string }) =>
      console.log((await operate("rotateAgentKey", { name, ...options })).apiKey),
    );
  agent
    .command("limit <name> <rate>")
    .description('limit an agent\'s requests to a rate such as 10/s or 600/min, or to "none"')
    .action(async (name: string, rate: string) => {
      const { limit } = await operate("setRateLimit", { name, limit: rate });
      console.log(limit ? `Limited ${name} to ${describeRateLimit(limit)}.` : `${name} has no rate limit.`);
    });
  agent
    .command("revoke <name>")
    .description("revoke an agent's keys and cancel its open approvals")
    .action(async (name: string) => {
      await operate("revokeAgent", { name });
      console.log(`Revoked ${name}.`);
    });
}
