// Which commands may create an installation, and where.
import { existsSync } from "node:fs";
import { Problem } from "@/lib/contracts/problem";
import type { Settings } from "../config";
import { readKeys } from "../keys";
import { checkpointPath } from "../services/checkpoints/checkpoint-files";
import type { CommandName } from "./commands";

/** Any other command would report success on a new, empty installation while the real one stays as it is. */
const SETUP_COMMANDS: CommandName[] = [
  "addAgent",
  "addExecutor",
  "addUser",
  "importCatalog",
  "invite",
  "publishPolicy",
];

/** For a `location` that has no installation. Throws unless the command may create one there. */
export async function requireMayCreate(settings: Settings, name: CommandName, location: string): Promise<void> {
  const createProblem = (nextStep: string): Problem =>
    new Problem("invalid_setup", `Nothing was done: there is no installation in ${location}. ${nextStep}`);
  const keys = await readKeys(settings.keysFile);
  if (keys && existsSync(checkpointPath({ settings, keys }))) {
    throw createProblem(
      `The key file ${settings.keysFile} belongs to a log in another database. Set DATABASE_URL as its server has it.`,
    );
  }
  if (SETUP_COMMANDS.includes(name) && !settings.isDefaultLocation) return;
  throw createProblem(
    "Run this command on the server's machine, as the server's user, with its COUNTERSIGN_DATA_DIR and DATABASE_URL. " +
      "To create an installation, run `countersign serve`.",
  );
}
