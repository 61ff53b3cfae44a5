import { compareDecimals, isNumeric, plainDecimal } from "../decimal";
import { refine, textUpTo } from "../source/shapes";
import { quoted } from "../text";
import type { Operator } from "./operator";

const bound = refine(
  textUpTo(400),
  (typed, refuse, node) => {
    if (isNumeric(typed)) return plainDecimal(typed);
    const hasExponent = /^-?[1-9](\.\d+)?e[+-]?\d{1,2}$/i.test(typed);
    if (hasExponent && node.kind === "scalar" && typeof node.value === "number")
      return plainDecimal(String(typed).toLowerCase());
    return refuse(`must be a plain number such as 1000 or 0.5, not ${quoted(typed)}`);
  },
  { type: ["number", "string"] },
);

function order(words: string, holds: (comparison: number) => boolean): Operator<string> {
  return {
    kind: "order",
    operand: bound,
    label: `is ${words}`,
    invertedLabel: `is not ${words}`,
    words: (value) => value,
    expects: "a number or a plain decimal string",
    compile(value) {
      const rounded = Number(value);
      const isExact = Number.isFinite(rounded) && plainDecimal(rounded) === value;
      return (argument) => {
        if (!isNumeric(argument)) return null;
        // Rounding keeps order, so only a tie between the rounded values needs the digits.
        const difference = Number(argument) - rounded;
        const settled = difference > 0 || difference < 0 || (isExact && typeof argument === "number");
        return holds(settled ? difference : compareDecimals(argument, value));
      };
    },
  };
}

export const orderOperators = {
  gt: order("greater than", (comparison) => comparison > 0),
  gte: order("at least", (comparison) => comparison >= 0),
  lt: order("less than", (comparison) => comparison < 0),
  lte: order("at most", (comparison) => comparison <= 0),
};
