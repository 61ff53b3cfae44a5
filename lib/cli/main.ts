import { CommanderError } from "commander";
import { isProblem } from "@/lib/contracts/problem";
import { EXIT_FAULT, EXIT_USAGE } from "./io";
import { program } from "./program";

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_USAGE;
  } else {
    console.error(isProblem(error) ? [`error: ${error.message}`, ...error.details].join("\n  ") : error);
    const isFault = isProblem(error) && ["integrity_failure", "policy_refused"].includes(error.code);
    process.exitCode = isFault ? EXIT_FAULT : EXIT_USAGE;
  }
}
