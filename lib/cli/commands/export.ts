import { type Command, Option } from "commander";
import { EXPORT_FORMAT_NAMES, EXPORT_FORMATS, type ExportFormat } from "@/lib/contracts/export";
import type { LogFilter } from "@/lib/contracts/log-filter";
import { repeated } from "../io";
import { fromOption, toOption } from "../period";

interface Options extends Omit<LogFilter, "types"> {
  out: string;
  format: ExportFormat;
  intentions?: boolean;
  type?: LogFilter["types"];
}

export function addExportCommand(program: Command): void {
  program
    .command("export")
    .description("export the log, or what the filters select, as evidence or as a table")
    .requiredOption("--out <path>", "a zip if it ends in .zip; else a folder, or a file for csv, jsonl and ocsf")
    .addOption(new Option("--format <format>", "what to write").choices(EXPORT_FORMAT_NAMES).default("bundle"))
    .option("--intentions", "include argument values and other free text")
    .optionsGroup("Filters, all of which must hold:")
    .addOption(fromOption())
    .addOption(toOption())
    .option("--type <type>", "entry type; repeat for several", repeated)
    .option("--outcome <outcome>", "allow, warn, require_approval or block")
    .option("--agent <name>", "by or about this agent")
    .option("--capability <name>", "decisions on this capability")
    .option("--rule <id>", "decisions made by this rule")
    .option("--person <email>", "by or about this person")
    .option("--correlation <id>", "decisions with this correlation id")
    .option("--trace <id>", "decisions with this trace id")
    .option("--digest <digest>", "the decision with this intention hash")
    .option("--decision <id>", "every entry about the request with this decision or approval id")
    .action(async ({ out, format, intentions, type, ...fields }: Options) => {
      const { streamAsOperator } = await import("@/lib/server/operator/operate");
      const { saveExport } = await import("./export-save");
      const shape = /\.zip$/i.test(out) ? "zip" : EXPORT_FORMATS[format].file ? "file" : "folder";
      const filter = { ...fields, types: type };
      await saveExport(out, shape, streamAsOperator("exportLog", { format, filter, intentions }));
      console.log(out);
      if (format === "bundle" && Object.values(filter).some((value) => value !== undefined)) {
        console.error("A filtered bundle proves inclusion and not completeness.");
      }
    });
}
