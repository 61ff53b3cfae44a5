import { isLiteral, type Word } from "./invocation";
import { UNLISTED_PROGRAM, type OptionDefinition, type Program } from "./programs";

export interface ParsedOption {
  /** The first spelling in the program table, or as written if the option is not listed there. */
  name: string;
  definition: OptionDefinition | undefined;
  value: Word | undefined;
  /** False if the option is unlisted, or may be the value of an unlisted option before it. */
  isCertain: boolean;
  /** How many operands precede it. */
  operandIndex: number;
}

export interface ParsedArguments {
  /** The entry of the innermost subcommand. */
  program: Program;
  options: ParsedOption[];
  /** Subcommands included. */
  operands: Word[];
  subcommandCount: number;
  /** Whether a computed word may become an option. */
  hasComputedOption: boolean;
  /** Whether a program whose options are all listed got another one. */
  hasInvalidOption: boolean;
}

/** An option as written, with what it may mean and the value in the same word. */
type Token = { spelling: string; definitions: OptionDefinition[]; attached?: string | undefined };

function splitLongOption(word: string, { options, syntax }: Program): Token {
  const separator = word.indexOf(syntax === "cmdlet" ? ":" : "=");
  const written = separator === -1 ? word : word.slice(0, separator);
  const attached = separator === -1 ? undefined : word.slice(separator + 1);
  // Go's flag package reads `--exec` as `-exec`.
  const spelling =
    syntax === "cmdlet" ? written.toLowerCase() : syntax === "words" ? written.replace(/^--/, "-") : written;
  const exact = options.get(spelling);
  if (exact || syntax === "words") return { spelling, definitions: exact ? [exact] : [], attached };
  const candidates = [...options].filter(([name]) => name.startsWith(spelling)).map(([, definition]) => definition);
  return { spelling, definitions: [...new Set(candidates)], attached };
}

function splitCluster(letters: string, { options }: Program, canAttach: boolean): Token[] {
  const tokens: Token[] = [];
  for (let index = 0; index < letters.length; index++) {
    const spelling = `-${letters[index]}`;
    const definition = options.get(spelling);
    if (!definition && index > 0 && !/^-\w$/.test(spelling)) break;
    const takesRest = canAttach && definition !== undefined && definition.value !== "none";
    const attached = (takesRest && letters.slice(index + 1)) || undefined;
    tokens.push({ spelling, definitions: definition ? [definition] : [], attached });
    if (takesRest) break;
  }
  return tokens;
}

/** Undefined if `word` is an operand. */
function splitOptions(word: string, program: Program, isFirst: boolean): Token[] | undefined {
  const { syntax } = program;
  if (!word.startsWith("-")) return syntax === "tar" && isFirst ? splitCluster(word, program, false) : undefined;
  if (word === "-") return program.runs ? [{ spelling: word, definitions: [] }] : undefined;
  const isLong = word.startsWith("--") || syntax === "words" || syntax === "cmdlet";
  return isLong ? [splitLongOption(word, program)] : splitCluster(word.slice(1), program, true);
}

/**
 * Splits `args` into options and operands as `root` would. An unlisted option may or may not take the next word, so
 * that word is never allowed to hide the one after it. A wrapper's options end at its first operand.
 */
export function parseArguments(root: Program, args: Word[]): ParsedArguments {
  const parsed: ParsedArguments = {
    program: root,
    options: [],
    operands: [],
    subcommandCount: 0,
    hasComputedOption: false,
    hasInvalidOption: false,
  };
  const { options, operands } = parsed;
  const isWrapper = root.runs === "operands" || root.runs === "xargs";
  let [hasOptionsEnded, mayBeValue] = [false, false];

  function readWord(index: number): Word | undefined {
    const word = args[index];
    if (typeof word === "object" && !hasOptionsEnded && /^(-|$)/.test(word.prefix)) parsed.hasComputedOption = true;
    return word;
  }

  function addOperand(word: Word): void {
    const { subcommands, operandOption } = parsed.program;
    if (operandOption && isLiteral(word) && word.startsWith(operandOption.prefix)) {
      const { option: name } = operandOption;
      const definition = parsed.program.options.get(name);
      options.push({ name, definition, value: undefined, isCertain: !mayBeValue, operandIndex: operands.length });
    }
    if (subcommands && operands.length === parsed.subcommandCount) {
      const subcommand = isLiteral(word) ? subcommands.get(word) : undefined;
      if (!subcommand && (mayBeValue || (isLiteral(word) && word.startsWith("+")))) return;
      parsed.program = subcommand ?? UNLISTED_PROGRAM;
      parsed.subcommandCount++;
    }
    operands.push(word);
    hasOptionsEnded ||= isWrapper;
  }

  for (let index = 0; index < args.length; index++) {
    const { program } = parsed;
    const word = readWord(index)!;
    if (word === "--" && !hasOptionsEnded) {
      // The expression of `find` follows its `--`.
      hasOptionsEnded = !mayBeValue && program.runs !== "find";
      mayBeValue = false;
      continue;
    }
    const tokens = isLiteral(word) && !hasOptionsEnded ? splitOptions(word, program, index === 0) : undefined;
    if (!tokens) addOperand(word);
    let isAmbiguous: boolean = mayBeValue;
    mayBeValue = false;
    for (const { spelling, definitions, attached } of tokens ?? []) {
      const [definition] = definitions;
      const isKnown = definitions.length === 1 && (program.options.has(spelling) || program.isComplete === true);
      const isCertain: boolean = isKnown && !isAmbiguous;
      const needsValue = attached === undefined && (!isKnown || definition!.value === "required");
      const value = isCertain && needsValue ? readWord(++index) : attached;
      const common = { value, isCertain, operandIndex: operands.length };
      if (!definition) options.push({ name: spelling, definition, ...common });
      for (const candidate of definitions) options.push({ name: candidate.name, definition: candidate, ...common });
      parsed.hasInvalidOption ||= !isKnown && program.isComplete === true;
      isAmbiguous ||= !isKnown;
      mayBeValue ||= needsValue && !isCertain;
    }
  }
  return parsed;
}
