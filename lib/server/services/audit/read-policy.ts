import { parseInput, Problem } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import { type Actor, authorize } from "../actor";
import { logPosition } from "./position";

const MAX_VERSION = 2 ** 31 - 1;

/** A policy version's canonical JSON as it is stored. The reader checks it against the digest that an entry cites. */
export async function readPolicyDocument({ db }: Gate, actor: Actor, input: { version: string }): Promise<string> {
  authorize(actor, "log.read");
  const version = parseInput(logPosition, input.version);
  const row =
    version <= MAX_VERSION && (await db.policyVersion.findUnique({ where: { version }, select: { document: true } }));
  if (!row) throw new Problem("not_found", `Policy version ${version} is not in the database.`);
  return row.document;
}
