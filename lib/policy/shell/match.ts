import type { Truth } from "../operators/operator";
import { parseArguments, type ParsedArguments, type ParsedOption } from "./arguments";
import { isComputed, isLiteral, type Invocation, type Word } from "./invocation";
import { isCmdletName, listProgramNames } from "./names";
import { getProgram } from "./programs";

/** `-C`, `--force`, `+nightly` or `NAME=value`. */
const isOption = (word: string): boolean => /^[-+]|=/.test(word);

/**
 * Whether a program might take `given` to start with `expected` once its options are set aside. Each program has its
 * own, so any option is assumed to fit anywhere, and to take either one value or none.
 */
function mayStartWith(given: Word[], expected: string[]): boolean {
  const parts = expected.flatMap((word) => /^(-[^=]+)=(.+)$/.exec(word)?.slice(1) ?? word);
  // An option that is given with the expected value takes that value with it, wherever it stands.
  const isPair = parts.map((option, index) => hasOptionWith(given, option, parts[index + 1]));
  const unpaired = parts.filter((_, index) => !isPair[index] && !isPair[index - 1]);
  return hasInOrder(given, expected) || (isPair.includes(true) && hasInOrder(given, unpaired));
}

/** As `-n prod`, `-nprod` or `--namespace=prod`. */
function hasOptionWith(given: Word[], option: string, value: string | undefined): boolean {
  if (!option.startsWith("-") || value === undefined || value.startsWith("-")) return false;
  const joined = option.length === 2 ? [`${option}=${value}`, option + value] : [`${option}=${value}`];
  return given.some((word, index) =>
    word === option
      ? given[index + 1] === value || isComputed(given[index + 1])
      : isLiteral(word) && joined.includes(word),
  );
}

function hasInOrder(given: Word[], expected: string[]): boolean {
  const isGiven = (option: string): boolean =>
    given.some((word) => isComputed(word) || word === option || word.startsWith(`${option}=`));
  if (!expected.filter(isOption).every(isGiven)) return false;
  const operands = expected.filter((word) => !isOption(word));
  // How many operands have been seen, in each way of reading the words so far.
  let counts = new Set([0]);
  let mayBeValue = false;
  for (const word of given) {
    if (counts.size === 0) return false;
    if (isComputed(word) || counts.has(operands.length)) return true;
    const advanced = [...counts].filter((count) => operands[count] === word).map((count) => count + 1);
    counts = new Set(mayBeValue || isOption(word) ? [...counts, ...advanced] : advanced);
    mayBeValue = /^-[^=]+$/.test(word);
  }
  return counts.has(operands.length);
}

function hasOption({ options, operands }: ParsedArguments, { name, value }: ParsedOption): Truth {
  const candidates = options.filter((option) => option.name === name);
  const hasValue = (word: Word | undefined): boolean => value === undefined || word === value;
  if (candidates.some((option) => option.isCertain && hasValue(option.value))) return true;
  // The value of an unlisted option is among the operands.
  const values = candidates.map((option) => option.value ?? operands[option.operandIndex]);
  return values.some((word) => hasValue(word) || isComputed(word)) ? null : false;
}

/** Compares options by meaning, so that `-uf`, `-u -f` and `--force` all have `-f`. */
function matchProgramArguments(name: string, args: Word[], expectedArgs: string[]): Truth {
  if (expectedArgs.every((word, index) => args[index] === word)) return true;
  if (expectedArgs.some((word) => word.startsWith("-"))) {
    const given = parseArguments(getProgram(name), args);
    const { options, operands } = parseArguments(getProgram(name), expectedArgs);
    const truths = options.map((option) => hasOption(given, option));
    if (truths.length > 0 && !truths.includes(false)) {
      const hasOperands = operands.every((word, index) => given.operands[index] === word);
      if (hasOperands && !truths.includes(null)) return true;
      if (operands.length === 0 || mayStartWith(args, operands.filter(isLiteral))) return null;
    }
  }
  return mayStartWith(args, expectedArgs) ? null : false;
}

/** A cmdlet takes its parameters in any order and case, and by any prefix of their names. */
function matchCmdletArguments(args: Word[], expectedArgs: string[]): Truth {
  const split = (word: string): string[] => /^(-\w+):(.+)$/s.exec(word.toLowerCase())?.slice(1) ?? [word.toLowerCase()];
  const words = args.filter(isLiteral).flatMap(split);
  const missing = expectedArgs.flatMap(split).filter((expected) => {
    if (!expected.startsWith("-")) return !words.includes(expected);
    return !words.some((word) => /^-\w/.test(word) && (expected.startsWith(word) || word.startsWith(expected)));
  });
  if (missing.length === 0) return true;
  const computed = args.filter(isComputed);
  const mayBeSupplied = (word: string): boolean => computed.some(({ isSplat }) => isSplat || !word.startsWith("-"));
  return missing.every(mayBeSupplied) ? null : false;
}

/** Whether `invocation` is the command `expected`. `git -C dir push` may well be `git push`, so it is unevaluable. */
export function matchInvocation({ dialect, words }: Invocation, [expectedName, ...expectedArgs]: string[]): Truth {
  const [first] = words;
  if (!isLiteral(first)) return first === undefined ? false : null;
  const expectedNames = listProgramNames(expectedName!, dialect);
  const truths = listProgramNames(first, dialect)
    .filter((name) => expectedNames.includes(name))
    .map((name) => {
      const args = words.slice(1);
      if (dialect === "bash") return matchProgramArguments(name, args, expectedArgs);
      if (isCmdletName(name)) return matchCmdletArguments(args, expectedArgs);
      // Windows programs such as `reg` and `net` ignore the case of their subcommands.
      const foldCase = <Given extends Word>(word: Given): Given | string =>
        isLiteral(word) && !word.startsWith("-") ? word.toLowerCase() : word;
      return matchProgramArguments(name, args.map(foldCase), expectedArgs.map(foldCase));
    });
  return truths.includes(true) || (truths.includes(null) ? null : false);
}
