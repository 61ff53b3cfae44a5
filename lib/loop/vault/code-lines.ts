// Finds lines that only source code has. A settings file or a log may contain a keyword, but not with this syntax.
import { nextIndex } from "./spans";

/** The number of characters on either side of a statement that are taken to be source code too. */
const MAX_CODE_DISTANCE = 600;
/** Also inside a JSON string, and after the path, line number or marker that `grep`, `cat -n` and `diff` add. */
const LINE_START = String.raw`(?:^|\n|\\n|")(?:[\w./-]{1,200}[:-]\d{1,6}[:-]| {0,6}\d{1,6}[:→\t]|[+-])?(?:[ \t}]|\\t){0,80}`;
const MODIFIERS = String.raw`(?:(?:export|default|declare|abstract|pub|public|private|protected|static|async|else) ){0,4}`;
const STATEMENTS = [
  String.raw`(?:const|let|var|val|my) (?:mut )?(?:[$@]?\w{1,80}(?: =|: )|[[{(])`,
  String.raw`(?:def|fn|func?|function\*?) (?:\w{0,80}[(<])|constructor\(`,
  String.raw`(?:class|interface|struct|enum|type) [A-Z]\w{0,80}(?:[(<]|:\r?\n| [{=]| extends | implements )`,
  String.raw`(?:public|private|protected) [\w<>[\] ]{1,80}\w\(`,
  String.raw`(?:if|for|while|switch) \(|(?:if|elif|while|for|with) [^\n\\]{1,120}(?::| \{)(?=\r?\n|\\[nr])`,
  String.raw`(?:self|this)\.\w{1,80}(?: = |[.(])|return [\w.]{1,80}[(;]`,
  String.raw`import [{*]|from [\w.]{1,80} import |#include |\);|\*/\r?\n`,
];
const STATEMENT = new RegExp(`${LINE_START}${MODIFIERS}(?:${STATEMENTS.join("|")})`, "g");
const LIST_ITEM_PREFIX = new RegExp(
  String.raw`^${LINE_START}(?:(?:readonly|pub|public|private|protected) |\w+, |[\w.]+ = (?:[\w.]+\()?|\w+=[\w.]+, )*[$@]?$`,
);
const STRING_LITERAL = /(["'`]).*?\1/g;

/** Returns a function that tells whether `text` has a statement near an index. The indexes must not decrease. */
export function createCodeDetector(text: string): (index: number) => boolean {
  let statementIndex = -Infinity;
  return (index) => {
    const startIndex = Math.max(0, index - MAX_CODE_DISTANCE);
    if (statementIndex < startIndex) statementIndex = nextIndex(text, STATEMENT, startIndex);
    return statementIndex < Math.min(text.length, index + MAX_CODE_DISTANCE);
  };
}

/** Whether `linePrefix` starts a statement, and ends outside any string literal or comment. */
export function endsInStatement(linePrefix: string): boolean {
  const index = linePrefix.search(STATEMENT);
  return index !== -1 && !/["`#]|(?<![&<])'|\/[/*]/.test(linePrefix.slice(index + 1).replace(STRING_LITERAL, ""));
}

/** Whether a name after `linePrefix` could be a field, a keyword argument or the target of an assignment. */
export function precedesListItem(linePrefix: string): boolean {
  return LIST_ITEM_PREFIX.test(linePrefix);
}
