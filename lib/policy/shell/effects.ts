import { parseArguments, type ParsedArguments } from "./arguments";
import { isLiteral, type Invocation, type Word } from "./invocation";
import { listProgramNames } from "./names";
import { getProgram, UNLISTED_PROGRAM, type Effect, type Program } from "./programs";
import { SCRIPT_READERS } from "./scripts";

export interface EffectSource {
  effect: Effect;
  /** The option that causes the effect. Undefined if an operand, a script or a computed word does. */
  option?: string;
}

function canHaveEffects({ options, script, operandEffect }: Program): boolean {
  return Boolean(script ?? operandEffect) || [...options.values()].some(({ effect }) => effect);
}

function listScripts({ options, operands }: ParsedArguments, scriptOption: string): Word[] {
  const given = options.filter(({ name }) => name === scriptOption || name === "-f");
  const scripts = given.flatMap(({ name, value }) => (name === scriptOption ? (value ?? []) : []));
  // BSD stops reading options at the first operand, and takes the empty word in `sed -i ''` as a value.
  const operand = given[0]?.operandIndex === 0 ? undefined : operands.find((word) => word !== "");
  return operand === undefined ? scripts : [operand, ...scripts];
}

function listArgumentEffects(root: Program, args: Word[]): EffectSource[] {
  const parsed = parseArguments(root, args);
  const { program, options, operands, subcommandCount } = parsed;
  const { script, operandEffect } = program;
  const effects = options.flatMap(({ name, definition }): EffectSource[] =>
    definition?.effect ? [{ effect: definition.effect, option: name }] : [],
  );
  const hasComputedSubcommand = !operands.slice(0, subcommandCount).every(isLiteral);
  if (parsed.hasInvalidOption || hasComputedSubcommand || (parsed.hasComputedOption && canHaveEffects(program))) {
    effects.push({ effect: "unknown" });
  }
  const ownOperands = operands.slice(subcommandCount);
  if (operandEffect && (ownOperands.length > operandEffect.fromIndex || !ownOperands.every(isLiteral))) {
    effects.push({ effect: operandEffect.effect });
  }
  if (script) {
    for (const text of listScripts(parsed, script.option)) {
      const effect = isLiteral(text) ? SCRIPT_READERS[script.language](text) : "unknown";
      if (effect) effects.push({ effect });
    }
  }
  return effects;
}

/** What the arguments of `invocation` make its program write or run, according to the program table. */
export function listEffects({ dialect, words: [name, ...args] }: Invocation): EffectSource[] {
  if (!isLiteral(name)) return [{ effect: "unknown" }];
  return listProgramNames(name, dialect)
    .map(getProgram)
    .flatMap((program) => (program === UNLISTED_PROGRAM ? [] : listArgumentEffects(program, args)));
}
