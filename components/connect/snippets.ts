// What the "Connect an agent" page offers. Tests run or type-check every snippet that names a file.
import type { HostName } from "@/lib/contracts/hosts";
import manifest from "@/package.json";
import { HOOKS_STACK } from "./location";

/** Capabilities are identifiers, so they hold no quote, space or backslash. */
export interface Sample {
  url: string;
  capability: string;
  namespace: string;
  tool: string;
  host: HostName;
}

export interface Snippet {
  /** The sentence above it. */
  says: string;
  /** Names it for the copy button. */
  label: string;
  /** For a whole program, a name to save it under. */
  file?: string;
  text: string;
}

export interface Stack {
  id: string;
  label: string;
  snippets(sample: Sample): Snippet[];
}

export function sampleOf(url: string, capability: string = "demo.hello", host: HostName = "claude-code"): Sample {
  const dot = capability.indexOf(".");
  return { url, capability, host, namespace: capability.slice(0, dot), tool: capability.slice(dot + 1) };
}

const INSTALL: Snippet = {
  says: "Install the package from its git URL, or from the file that “npm pack” makes in a clone.",
  label: "command",
  text: `npm install ./countersign-${manifest.version}.tgz`,
};

function code(file: string, says: string, text: string): Snippet {
  return { says, label: "code", file, text };
}

const curl = ({ capability }: Sample): string => `curl "$COUNTERSIGN_URL/api/v1/decisions" \\
  -H "Authorization: Bearer $COUNTERSIGN_API_KEY" \\
  -H "Content-Type: application/json" \\
  -d '{"capability": "${capability}", "args": {}}'`;

const typescript = ({ capability }: Sample): string => `import { guard } from "countersign/sdk";

const run = guard("${capability}", async (args) => {
  console.log("Running with", args);
});

await run({}, { onPending: ({ url }) => console.log("Waiting for approval:", url) });`;

const vercel = ({ namespace, tool }: Sample): string => `import { tool } from "ai";
import { guardTools } from "countersign/sdk/ai";
import { z } from "zod";

export const tools = guardTools("${namespace}", {
  "${tool}": tool({
    inputSchema: z.object({ note: z.string() }),
    execute: async ({ note }) => \`Done: \${note}\`,
  }),
});`;

const openai = ({ capability, tool }: Sample): string => `import { tool } from "@openai/agents";
import { guardExecute } from "countersign/sdk/openai-agents";
import { z } from "zod";

export const guardedTool = tool({
  name: "${tool}",
  description: "Say here what the tool does.",
  parameters: z.object({ note: z.string() }),
  execute: guardExecute("${capability}", async ({ note }) => \`Done: \${note}\`),
});`;

const langchain = ({ namespace }: Sample): string => `import { countersignMiddleware } from "countersign/sdk/langchain";
import { createAgent } from "langchain";

export const agent = createAgent({
  model: "PROVIDER:MODEL",
  tools: [/* each is gated as ${namespace}.TOOL_NAME */],
  middleware: [countersignMiddleware("${namespace}")],
});`;

const python = ({ capability }: Sample): string => `import json, os, urllib.request

request = urllib.request.Request(
    os.environ["COUNTERSIGN_URL"] + "/api/v1/decisions",
    json.dumps({"capability": "${capability}", "args": {}}).encode(),
    {
        "Authorization": "Bearer " + os.environ["COUNTERSIGN_API_KEY"],
        "Content-Type": "application/json",
    },
)
with urllib.request.urlopen(request, timeout=10) as response:
    answer = json.load(response)
print(answer["decision"], answer["reason"])`;

/** Clients and hosts start the command from any folder. */
const INSTALL_COMMAND: Snippet = { ...INSTALL, text: INSTALL.text.replace("install", "install --global") };

const mcp = ({ url }: Sample): string => `{
  "mcpServers": {
    "files": {
      "command": "countersign",
      "args": ["mcp", "--name", "files", "--", "npx", "-y", "@modelcontextprotocol/server-filesystem", "/srv/shared"],
      "env": { "COUNTERSIGN_URL": "${url}", "COUNTERSIGN_API_KEY": "YOUR_KEY" }
    }
  }
}`;

export const STACKS: readonly Stack[] = [
  {
    id: "curl",
    label: "curl",
    snippets: (sample) => [
      code("first.sh", "Ask for a decision. The package’s examples/gated.sh also waits for an approval.", curl(sample)),
    ],
  },
  {
    id: "typescript",
    label: "TypeScript",
    snippets: (sample) => [
      INSTALL,
      code("first.mjs", "Wrap a function. It runs only when the gate lets it.", typescript(sample)),
    ],
  },
  {
    id: "python",
    label: "Python",
    snippets: (sample) => [
      code(
        "first.py",
        "Ask for a decision. The package’s examples/gated.py also waits for an approval.",
        python(sample),
      ),
    ],
  },
  {
    id: "ai",
    label: "Vercel AI SDK",
    snippets: (sample) => [
      INSTALL,
      code("vercel.ts", "Wrap your tools, then pass them to generateText or streamText.", vercel(sample)),
    ],
  },
  {
    id: "openai-agents",
    label: "OpenAI Agents",
    snippets: (sample) => [INSTALL, code("openai.ts", "Wrap each tool’s execute function.", openai(sample))],
  },
  {
    id: "langchain",
    label: "LangChain",
    snippets: (sample) => [INSTALL, code("langchain.ts", "Add the middleware, last in the list.", langchain(sample))],
  },
  {
    id: "mcp",
    label: "MCP",
    snippets: (sample) => [
      INSTALL_COMMAND,
      {
        says: "In your MCP client’s configuration, put the proxy before the server’s command. Then accept the server’s tools on the Catalog page.",
        label: "configuration",
        text: mcp(sample),
      },
    ],
  },
  {
    id: HOOKS_STACK,
    label: "Coding agents",
    snippets: ({ host }) => [
      INSTALL_COMMAND,
      {
        says: "On Countersign’s machine, add the agent’s tools to the catalog.",
        label: "import command",
        text: `countersign catalog import --hook ${host}`,
      },
      {
        says: "Where the coding agent runs, install its hook. Your other settings stay as they are.",
        label: "hook command",
        text: `countersign hook install ${host}`,
      },
    ],
  },
];
