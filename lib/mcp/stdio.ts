import type { Transport } from "@modelcontextprotocol/client";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { Countersign } from "@/lib/sdk/client";
import { fetchWithoutTimeout } from "./http";
import { markResponse, markStdioInput } from "./large-integers";
import { log, MAX_MESSAGE_BYTES } from "./messages";
import { runProxy } from "./proxy";
import { openTransport, type ServerAddress } from "./transport";

function openMarkingTransport(address: ServerAddress): Transport {
  if (!("url" in address)) return markStdioInput(openTransport(address));
  return openTransport({ ...address, fetch: (url, init) => fetchWithoutTimeout(url, init).then(markResponse) });
}

/** Runs the proxy for the client that started this process. A signal counts as that client's leaving. */
export function serveOnStdio(namespace: string, address: ServerAddress): Promise<string | undefined> {
  const gate = new Countersign({ onUndelivered: (error) => log(error.message) });
  const client = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES });
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => void client.close());
  // A client that has gone reads no more of the log, which must not stop the withdrawals.
  process.stderr.on("error", () => {});
  return runProxy({ namespace, gate, client: markStdioInput(client), server: openMarkingTransport(address) });
}
