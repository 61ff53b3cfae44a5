import { listEffects } from "./effects";
import { isLiteral, type Invocation, type ParsedLine } from "./invocation";
import { getExactName, isCmdletName } from "./names";
import { MAX_NESTING, unwrapInvocation } from "./wrappers";

function startsWith({ dialect, words }: Invocation, prefix: string[]): boolean {
  const [first] = words;
  if (!isLiteral(first) || prefix.length === 0) return false;
  const name = getExactName(first, dialect);
  if (name !== getExactName(prefix[0]!, dialect)) return false;
  const ignoresCase = dialect === "powershell" && isCmdletName(name);
  return prefix.every((expected, index) => {
    const word = words[index];
    if (index === 0 || word === expected) return true;
    // An alias may be another program, to which `-r` and `-R` differ.
    return ignoresCase && first.includes("-") && isLiteral(word) && word.toLowerCase() === expected.toLowerCase();
  });
}

/** Whether `line` is simple and each of its commands starts with one of `prefixes`, whatever follows. */
export function hasOnlyListedPrefixes({ isSimple, invocations }: ParsedLine, prefixes: string[][]): boolean {
  return isSimple && invocations.every((invocation) => prefixes.some((prefix) => startsWith(invocation, prefix)));
}

/** An option that writes or executes is accepted only if a matching prefix has it too, as `sed -i` does. */
function hasOnlyListedEffects(invocation: Invocation, prefixes: string[][]): boolean {
  const { dialect, words } = invocation;
  const effects = listEffects(invocation);
  if (effects.length === 0) return true;
  return prefixes.some((prefix) => {
    if (prefix.length === words.length) return true;
    const listed = listEffects({ dialect, words: prefix });
    return effects.every(({ effect, option }) => listed.some((one) => one.effect === effect && one.option === option));
  });
}

/**
 * Whether `line` is simple and each of its commands starts with one of `prefixes`, with no further option that writes
 * or executes. The same goes for what a wrapper runs, where a prefix such as `sudo ls` also lists `ls`.
 */
export function hasOnlyListedCommands(line: ParsedLine, prefixes: string[][], depth = 0): boolean {
  if (!line.isSimple || depth > MAX_NESTING) return false;
  return line.invocations.every((invocation) => {
    const matching = prefixes.filter((prefix) => startsWith(invocation, prefix));
    if (matching.length === 0 || !hasOnlyListedEffects(invocation, matching)) return false;
    const inner = unwrapInvocation(invocation);
    if (inner.invocations.length === 0 && inner.isSimple) return true;
    if (matching.some((prefix) => prefix.length === invocation.words.length && prefix.length > 1)) return true;
    const wrapped = matching.flatMap((words) => unwrapInvocation({ ...invocation, words }).invocations);
    const innerPrefixes = [...prefixes, ...wrapped.map(({ words }) => words.filter(isLiteral))];
    return hasOnlyListedCommands(inner, innerPrefixes, depth + 1);
  });
}
