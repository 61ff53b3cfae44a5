import { PROGRAM_TABLE, type ProgramEntry } from "./program-table";

/** What an invocation may do beyond its program's plain purpose. `unknown` may be either of the others. */
export type Effect = "write" | "execute" | "unknown";

export interface OptionDefinition {
  /** The first of its spellings. */
  name: string;
  value: "none" | "required" | "attached";
  effect: Effect | undefined;
}

export interface Program extends Omit<ProgramEntry, "options" | "write" | "execute" | "subcommands"> {
  /** By every spelling. */
  options: Map<string, OptionDefinition>;
  subcommands: Map<string, Program> | undefined;
}

function compileOptions(list: string | undefined, effect?: Effect): [string, OptionDefinition][] {
  return (list ? list.split(" ") : []).flatMap((option) => {
    const spellings = option.replace(/[=?]$/, "").split("|");
    const value = option.endsWith("=") ? "required" : option.endsWith("?") ? "attached" : "none";
    const definition: OptionDefinition = { name: spellings[0]!, value, effect };
    return spellings.map((spelling): [string, OptionDefinition] => [spelling, definition]);
  });
}

function compileProgram({ options, write, execute, subcommands, ...rest }: ProgramEntry): Program {
  return {
    ...rest,
    options: new Map([
      ...compileOptions(options),
      ...compileOptions(write, "write"),
      ...compileOptions(execute, "execute"),
    ]),
    subcommands: subcommands && compileTable(subcommands),
  };
}

function compileTable(table: Record<string, ProgramEntry>): Map<string, Program> {
  return new Map(
    Object.entries(table).flatMap(([names, entry]) => {
      const program = compileProgram(entry);
      return names.split(" ").map((name) => [name, program] as const);
    }),
  );
}

const PROGRAMS = compileTable(PROGRAM_TABLE);
export const UNLISTED_PROGRAM = compileProgram({});

/** `name` is a result of `listProgramNames`. */
export function getProgram(name: string): Program {
  return PROGRAMS.get(name) ?? UNLISTED_PROGRAM;
}
