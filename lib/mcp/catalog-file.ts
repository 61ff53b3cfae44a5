import { Client, type Transport } from "@modelcontextprotocol/client";
import { z } from "zod";
import { type Capability, fullName } from "@/lib/policy/catalog";
import { capabilityOf } from "@/lib/policy/offered";
import { findSchemaIssues } from "@/lib/policy/schema/issues";
import { quoted } from "@/lib/policy/text";
import { applyCapabilityName } from "@/lib/policy/tool-name";
import { version } from "@/package.json";
import { readTools } from "./definitions";
import { explainHttpError } from "./http";
import { log } from "./messages";
import { openTransport, type ServerAddress } from "./transport";

const pageSchema = z
  .looseObject({ unvalidatedTools: z.unknown() })
  .transform((page) => ({ ...page, tools: page.unvalidatedTools }));

/** A connected client refuses a whole list for one malformed tool, so the tools travel past it under another key. */
function deferToolValidation(transport: Transport): void {
  const deliver = transport.onmessage!;
  transport.onmessage = (message, extra) => {
    if (!("result" in message)) return deliver(message, extra);
    deliver({ ...message, result: { ...message.result, tools: [], unvalidatedTools: message.result.tools } }, extra);
  };
}

function logNotices(namespace: string, { name, tool_name, schema, unchecked }: Capability): void {
  const capability = fullName(namespace, name);
  if (tool_name !== undefined) log(`The tool ${quoted(tool_name)} is the capability ${capability}.`);
  for (const { pointer, message } of unchecked ? findSchemaIssues(schema!) : []) {
    // The pointer and the message quote the server's text, which must not control the terminal.
    log(`Not checked for ${capability}: ${pointer} ${message}`.replace(/\p{C}/gu, "\ufffd"));
  }
}

/** A catalog file with the server's tools, each pinned to its present definition. */
export async function catalogFileOf(namespace: string, address: ServerAddress): Promise<string> {
  const client = new Client({ name: "countersign", version }, { versionNegotiation: { mode: "auto" } });
  try {
    const transport = openTransport(address);
    await client.connect(transport);
    deferToolValidation(transport);
    const tools = await readTools(namespace, (cursor) =>
      client.request({ method: "tools/list", params: { cursor } }, pageSchema),
    );
    if (tools.length === 0) throw new Error("It has none.");
    const capabilities = tools.map(({ definition }) => ({
      ...applyCapabilityName(namespace, capabilityOf(definition)),
      // Said outright, or checks that replace an admin's would be taken for the admin's too.
      own_checks: false,
    }));
    for (const capability of capabilities) logNotices(namespace, capability);
    return JSON.stringify({ agent: namespace, capabilities });
  } catch (error) {
    throw explainHttpError(error);
  } finally {
    await client.close();
  }
}
