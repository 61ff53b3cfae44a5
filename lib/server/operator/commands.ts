import type { Gate } from "../gate";
import { OPERATOR } from "../services/actor";
import { addAgent } from "../services/agents/add-agent";
import { listKeysOfDisabledPeople } from "../services/agents/created-keys";
import { listAgents } from "../services/agents/list-agents";
import { revokeAgent } from "../services/agents/revoke-agent";
import { rotateAgentKey } from "../services/agents/rotate-agent-key";
import { setAgent } from "../services/agents/set-agent";
import { setRateLimit } from "../services/agents/set-rate-limit";
import { backtestPolicy } from "../services/backtest/backtest-policy";
import { takeBackup } from "../services/backup/take-backup";
import { importCatalog } from "../services/catalog/import-catalog";
import { checkLog } from "../services/check/check-log";
import { acceptRollback } from "../services/checkpoints/accept-rollback";
import { exportLog } from "../services/export/export-log";
import { listVerifierKeys } from "../services/keys/list-keys";
import { rotateKeys } from "../services/keys/rotate-key";
import { freeze, unfreeze } from "../services/freeze/freeze";
import { showCheckpoint } from "../services/log/show-checkpoint";
import { addExecutor, listExecutors, removeExecutor } from "../services/loop-settings/executors";
import { resetPasskeys } from "../services/passkeys/remove";
import { addUser } from "../services/people/add-user";
import { changeAccess, followAdminClaim, setDisabled } from "../services/people/change-user";
import { confirmAccounts } from "../services/people/confirm-accounts";
import { invite, inviteTeam } from "../services/people/invite";
import { listPeople } from "../services/people/list-people";
import { resetPassword } from "../services/people/reset-password";
import { publishPolicy } from "../services/policy/publish-policy";
import { eraseTexts } from "../services/retention/erase-texts";

type Service = (gate: Gate, actor: typeof OPERATOR, input: never) => Promise<unknown> | AsyncIterable<unknown>;

/** The services that the command line may call. Inputs and results are JSON; a service may yield many results. */
const COMMANDS = {
  acceptRollback,
  addAgent,
  addExecutor,
  addUser,
  changeAccess,
  checkLog,
  backtestPolicy,
  confirmAccounts,
  eraseTexts,
  exportLog,
  freeze,
  followAdminClaim,
  importCatalog,
  invite,
  inviteTeam,
  listAgents,
  listExecutors,
  listKeysOfDisabledPeople,
  listPeople,
  listVerifierKeys,
  publishPolicy,
  removeExecutor,
  resetPasskeys,
  resetPassword,
  revokeAgent,
  rotateAgentKey,
  rotateKeys,
  setAgent,
  setDisabled,
  setRateLimit,
  showCheckpoint,
  takeBackup,
  unfreeze,
} satisfies Record<string, Service>;

export type CommandName = keyof typeof COMMANDS;
export type CommandInput<Name extends CommandName> = Parameters<(typeof COMMANDS)[Name]>[2];
/** The operator's changes never wait for a second admin. */
export type CommandResult<Name extends CommandName> =
  ReturnType<(typeof COMMANDS)[Name]> extends AsyncIterable<infer Item>
    ? Item
    : Exclude<Awaited<ReturnType<(typeof COMMANDS)[Name]>>, { status: "waiting" }>;

export async function* runCommand(gate: Gate, name: CommandName, input: unknown): AsyncGenerator<unknown> {
  const result = (COMMANDS[name] as Service)(gate, OPERATOR, input as never);
  if (result instanceof Promise) yield await result;
  else yield* result;
}
