// Whether a sed or awk script given on the command line can write a file or run a program.
import type { Effect } from "./programs";

const SED_SEPARATORS = /[\s;{}]*/y;
const SED_LINE_ADDRESS = /[ \t]*(?:[~+]?\d+(?:~\d+)?|\$)?/y;
/** Text, a file to read and a comment run to the end of the line. A label also ends at a blank or a semicolon. */
const SED_PLAIN_COMMAND = /[aicrR#][^\n]*|[:btT][ \t]*[^\s;]*|[qQl][ \t]*\d*|[={}dDFgGhHnNpPxz]/y;
const BRACKET_START = /\[\^?\]?/y;
const BRACKET_ITEM = /\[:[a-z]+:\]|(?!\[[:.=])[^\]\n]/y;

function findSedEffect(script: string): Effect | undefined {
  let index = 0;
  function accept(pattern: RegExp): boolean {
    pattern.lastIndex = index;
    if (!pattern.test(script)) return false;
    index = pattern.lastIndex;
    return true;
  }
  function skipDelimited(delimiter: string | undefined, isRegex: boolean): boolean {
    if (delimiter === undefined || /[[\]\\\n]|[^ -~]/.test(delimiter)) return false;
    while (script[index] !== delimiter) {
      if (isRegex && accept(BRACKET_START)) {
        while (accept(BRACKET_ITEM));
        if (!accept(/\]/y)) return false;
      } else if (!accept(/\\[^\n]|[^\\\n]/y)) return false;
    }
    index++;
    return true;
  }
  function skipAddress(): boolean {
    accept(SED_LINE_ADDRESS);
    if (accept(/\/|\\./y) && !(skipDelimited(script[index - 1], true) && accept(/[IM]*/y))) return false;
    return accept(/[ \t]*/y);
  }

  while (accept(SED_SEPARATORS) && index < script.length) {
    if (!skipAddress() || (accept(/,/y) && !skipAddress())) return "unknown";
    accept(/[! \t]*/y);
    if (accept(/[sy]/y)) {
      const isSubstitution = script[index - 1] === "s";
      const delimiter = script[index++];
      if (!skipDelimited(delimiter, isSubstitution) || !skipDelimited(delimiter, false)) return "unknown";
      // The flags `w` and `e` are left to be read as the commands of those names.
      if (isSubstitution) accept(/[gpiImM\d \t]*/y);
    } else if (accept(/[wW]/y)) return "write";
    else if (accept(/e/y)) return "execute";
    else if (!accept(SED_PLAIN_COMMAND)) return "unknown";
  }
  return undefined;
}

function findAwkEffect(script: string): Effect | undefined {
  if (/\\\r?\n/.test(script)) return "unknown";
  // Strings can be told from regular expressions and comments only where there are none of those.
  const code = /[/#]/.test(script) ? script : script.replace(/"(?:[^"\\]|\\[^])*"?/g, '""');
  const operators = code.replace(/\|\||>=/g, " ");
  if (/system|@/.test(code) || (code.includes("getline") && operators.includes("|"))) return "execute";
  // A redirection follows `print` or `printf`. Before the first of them, `>` can only compare.
  const output = operators.includes("print") ? operators.slice(operators.indexOf("print")) : "";
  return output.includes("|") ? "execute" : output.includes(">") ? "write" : undefined;
}

export const SCRIPT_READERS = { sed: findSedEffect, awk: findAwkEffect };
