// Only one process may open the embedded database, so a command is handed to the running server over the socket in
// its data folder, which only the folder's owner can reach. Each result comes back as a line of JSON.
import { once } from "node:events";
import { type IncomingMessage, request, type RequestListener } from "node:http";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { Problem, type ProblemCode } from "@/lib/contracts/problem";
import { asProblem } from "../failure";
import type { Gate } from "../gate";
import { createOtherInstallationProblem, isSameInstallation, type RemoteIdentity } from "../installation-identity";
import type { CommandName } from "./commands";

interface CommandRequest {
  name: CommandName;
  input: unknown;
  /** The server that answers at the command's COUNTERSIGN_URL, if one does. */
  remote: RemoteIdentity | undefined;
}

type Line = {
  result?: unknown;
  done?: true;
  problem?: { code: ProblemCode; message: string; details: readonly string[] };
};

/** A server of version 0.1.0 gives no `databaseId`, and its restored copy has its keys, so then the URLs must be equal. */
async function isThisServer(gate: Gate, remote: RemoteIdentity): Promise<boolean> {
  return (remote.databaseId !== undefined || remote.url === gate.publicUrl) && isSameInstallation(gate, remote);
}

export function serveOperator(gate: Gate): RequestListener {
  async function* answer(incoming: IncomingMessage): AsyncGenerator<string> {
    const line = (content: Line): string => `${JSON.stringify(content)}\n`;
    try {
      const { runCommand } = await import("./commands");
      const { name, input, remote } = (await json(incoming)) as CommandRequest;
      if (remote && !(await isThisServer(gate, remote))) {
        throw createOtherInstallationProblem(remote, gate.settings.dataDir);
      }
      for await (const result of runCommand(gate, name, input)) yield line({ result });
      yield line({ done: true });
    } catch (error) {
      const { code, message, details } = asProblem(error);
      yield line({ problem: { code, message, details } });
    }
  }
  // A command that goes away merely ends its stream.
  return (incoming, response) => void pipeline(answer(incoming), response).catch(() => undefined);
}

export async function* askServer(socketPath: string, command: CommandRequest): AsyncGenerator<unknown> {
  const outgoing = request({ socketPath, method: "POST", agent: false }).end(JSON.stringify(command));
  try {
    const [response] = (await once(outgoing, "response")) as [IncomingMessage];
    // Split by hand: readline would read ahead without limit while a slow disk holds up the consumer.
    let partial = "";
    for await (const chunk of response.setEncoding("utf8") as AsyncIterable<string>) {
      const lines = chunk.split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop()!;
      for (const { result, done, problem } of lines.map((line) => JSON.parse(line) as Line)) {
        if (problem) throw new Problem(problem.code, problem.message, problem.details);
        if (done) return;
        yield result;
      }
    }
  } catch (error) {
    if (error instanceof Problem) throw error;
  }
  throw new Problem("unavailable", "The server stopped before it had finished this command.");
}
