import { hasOnlyListedCommands, hasOnlyListedPrefixes } from "../shell/allowlist";
import type { Dialect, Invocation } from "../shell/invocation";
import { matchInvocation } from "../shell/match";
import { getDialects, parseLine } from "../shell/parse";
import { listInvocations } from "../shell/wrappers";
import { listOf } from "../source/collections";
import { refine } from "../source/shapes";
import { quoted } from "../text";
import { anyOf, keepingLast, type Operator, type Truth } from "./operator";
import { pattern } from "./patterns";

const sequence = refine(pattern, (value, refuse) =>
  /^[^'"\\*$`;&|<>()]+$/.test(value) && value.trim()
    ? value.trim().split(/\s+/).join(" ")
    : refuse(`must be the plain words that start a command, such as "git status", not ${quoted(value)}`),
);

function memoizePerDialect<Result>(
  parse: (text: string, dialect: Dialect) => Result,
): (text: string, dialect: Dialect) => Result {
  const parsers = {
    bash: keepingLast((text) => parse(text, "bash")),
    powershell: keepingLast((text) => parse(text, "powershell")),
  };
  return (text, dialect) => parsers[dialect](text);
}

const getLine = memoizePerDialect(parseLine);
const getInvocations = memoizePerDialect((text, dialect) => listInvocations(getLine(text, dialect)));

const splitWords = (value: string): string[] => value.split(" ");

const shared = {
  kind: "opaque",
  readsSubject: true,
  operand: listOf(sequence, { least: 1 }),
  words: anyOf,
  expects: "a valid shell line whose commands can be read without running it",
  samples: (values) => [...values, "other"],
  includes: (wide, narrow) => narrow.every((inner) => wide.some((outer) => `${inner} `.startsWith(`${outer} `))),
} satisfies Partial<Operator<string[]>>;

const commandIn: Operator<string[]> = {
  ...shared,
  label: "runs only",
  invertedLabel: "runs something other than",
  expects: "a valid shell line in which no listed command writes or executes more than the list names",
  describeCause: (argument, _, subject) =>
    getDialects(subject).every((dialect) => getLine(argument, dialect))
      ? "has a listed command with an option that writes or executes, or that runs an unlisted command"
      : undefined,
  compile(values) {
    const prefixes = values.map(splitWords);
    return (argument, subject) => {
      if (typeof argument !== "string") return null;
      const truths = getDialects(subject).map((dialect) => {
        const line = getLine(argument, dialect);
        if (!line) return null;
        if (line.invocations.length === 0 || !hasOnlyListedPrefixes(line, prefixes)) return false;
        // `find -delete` must neither pass an allow that lists `find` nor avoid a block that does.
        return hasOnlyListedCommands(line, prefixes) || null;
      });
      return !truths.includes(false) && (truths.includes(null) ? null : true);
    };
  },
  // `sed` does not include `sed -i`, nor `env` `env ls`, so the wider list must accept the narrower one's own words.
  includes(wide, narrow) {
    const acceptsWords = (words: string[], dialect: Dialect): boolean =>
      hasOnlyListedCommands({ invocations: [{ dialect, words }], isSimple: true }, wide.map(splitWords));
    return narrow.map(splitWords).every((words) => acceptsWords(words, "bash") && acceptsWords(words, "powershell"));
  },
};

function hasAnyCommand(invocations: Invocation[], commands: string[][]): Truth {
  let truth: Truth = false;
  for (const invocation of invocations) {
    for (const command of commands) {
      const result = matchInvocation(invocation, command);
      if (result) return true;
      if (result === null) truth = null;
    }
  }
  return truth;
}

const commandHas: Operator<string[]> = {
  ...shared,
  label: "runs",
  invertedLabel: "does not run",
  expects: `${shared.expects}, with no option among the words that the rule looks for`,
  compile(values) {
    const commands = values.map(splitWords);
    return (argument, subject) => {
      if (typeof argument !== "string") return null;
      const invocations = getDialects(subject).flatMap((dialect) => getInvocations(argument, dialect));
      return hasAnyCommand(invocations, commands);
    };
  },
};

/** For a block above a rule that asks a person: what cannot be read goes on to that rule. */
const commandHasLiteral: Operator<string[]> = {
  ...shared,
  label: "visibly runs",
  invertedLabel: "does not visibly run",
  expects: "text",
  compile(values) {
    const test = commandHas.compile(values);
    return (argument, subject) => (typeof argument === "string" ? test(argument, subject) === true : null);
  },
};

export const commandOperators = {
  command_in: commandIn,
  command_has: commandHas,
  command_has_literal: commandHasLiteral,
};
