import { commandOperators } from "./commands";
import { equalityOperators } from "./equality";
import { networkOperators } from "./network";
import type { Operator } from "./operator";
import { orderOperators } from "./order";
import { pathOperators } from "./paths";
import { patternOperators } from "./patterns";

const definitions = {
  ...equalityOperators,
  ...orderOperators,
  ...patternOperators,
  ...networkOperators,
  ...pathOperators,
  ...commandOperators,
};

export type OperatorName = keyof typeof definitions;
export const OPERATORS: Record<OperatorName, Operator> = definitions;
export const OPERATOR_NAMES = Object.keys(OPERATORS) as OperatorName[];
