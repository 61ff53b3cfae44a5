import { Command } from "commander";
import { version } from "@/package.json";
import { addAgentCommands } from "./commands/agent";
import { addBackupCommands } from "./commands/backup";
import { addCatalogCommands } from "./commands/catalog";
import { addCheckCommand } from "./commands/check";
import { addEraseCommand } from "./commands/erase";
import { addExecutorCommands } from "./commands/executor";
import { addExportCommand } from "./commands/export";
import { addFreezeCommands } from "./commands/freeze";
import { addHookCommands } from "./commands/hook";
import { addLogCommands } from "./commands/log";
import { addMcpCommand } from "./commands/mcp";
import { addPolicyCommands } from "./commands/policy-offline";
import { addPolicyBacktestCommand } from "./commands/policy-backtest";
import { addPolicyPublishCommand } from "./commands/policy-publish";
import { addRecordCommands } from "./commands/record";
import { addServeCommand } from "./commands/serve";
import { addUserCommands } from "./commands/user";
import { addVerifyCommand } from "./commands/verify";

export const program = new Command("countersign")
  .description("An approval console for AI agents, with a signed log.")
  .version(version)
  .exitOverride();

addServeCommand(program);
addUserCommands(program);
addAgentCommands(program);
addFreezeCommands(program);
addCatalogCommands(program);
addExecutorCommands(program);
addHookCommands(program);
addMcpCommand(program);
const policy = program.command("policy").description("check, test and publish rule lists");
addPolicyCommands(policy);
addPolicyBacktestCommand(policy);
addPolicyPublishCommand(policy);
addLogCommands(program);
addExportCommand(program);
addVerifyCommand(program);
addRecordCommands(program);
addCheckCommand(program);
addEraseCommand(program);
addBackupCommands(program);
