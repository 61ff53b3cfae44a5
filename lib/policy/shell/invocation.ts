// The form into which both Bash and PowerShell are parsed.

export type Dialect = "bash" | "powershell";

/** A word that the shell computes. It may become several words, each of which starts with `prefix`. */
export interface ComputedWord {
  prefix: string;
  /** PowerShell's `@name`: the only computed word that can supply a cmdlet's parameter names. */
  isSplat?: true;
}

/** A string is a literal word with its quoting removed. */
export type Word = string | ComputedWord;

/** One run of a program. The first word is its name. */
export interface Invocation {
  dialect: Dialect;
  words: Word[];
}

export interface ParsedLine {
  /** At any depth of the syntax. */
  invocations: Invocation[];
  /** False if the line has a substitution, variable, control structure, script block or redirection to a file. */
  isSimple: boolean;
}

export const COMPUTED: ComputedWord = { prefix: "" };

/** Stands for whatever runs where the text does not say. */
export const UNKNOWN_INVOCATION: Invocation = { dialect: "bash", words: [COMPUTED] };

export function isLiteral(word: Word | undefined): word is string {
  return typeof word === "string";
}

export function isComputed(word: Word | undefined): word is ComputedWord {
  return typeof word === "object";
}
