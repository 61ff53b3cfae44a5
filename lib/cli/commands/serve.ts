import { type Command, InvalidArgumentError, Option } from "commander";

function portNumber(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("It must be from 0 to 65535.");
  return Number(text);
}

export function addServeCommand(program: Command): void {
  program
    .command("serve")
    .description("migrate the database, then serve the console and the agent API")
    .option("--port <number>", "0 picks a free one", portNumber, 3000)
    .option("--host <address>", "any but loopback needs COUNTERSIGN_URL", "127.0.0.1")
    .option("--no-console", "serve the agent API alone")
    .addOption(new Option("--dev").hideHelp())
    .action(
      async ({
        port,
        host,
        dev,
        console: withConsole,
      }: {
        port: number;
        host: string;
        dev?: boolean;
        console: boolean;
      }) => {
        const { readSettings } = await import("@/lib/server/config");
        const { serveProcess } = await import("@/lib/server/serve-process");
        const { setupLink } = await import("@/lib/server/services/people/setup");
        const { locateCheckpointFiles } = await import("@/lib/server/services/checkpoints/checkpoint-files");
        const settings = readSettings(process.env, host);
        const { gate } = await serveProcess(settings, { host, port, dev, withConsole });

        const link = withConsole && (await setupLink(gate));
        const checkpointPaths = (await locateCheckpointFiles(gate)).map(({ path }) => path);
        const lines = [
          `Countersign is ready at ${gate.publicUrl}`,
          `  Database:    ${settings.databaseUrl ? "PostgreSQL" : `embedded, in ${settings.dataDir}`}`,
          `  Keys:        ${settings.keysFile} (back this file up)`,
          `  Checkpoints: ${checkpointPaths.join(", ")}`,
        ];
        if (link) lines.push("", "Create the first admin with this one-time link:", `  ${link}`);
        process.stdout.write(`${lines.join("\n")}\n`);
      },
    );
}
