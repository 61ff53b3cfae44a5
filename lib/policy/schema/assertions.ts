// Replacements for those of Ajv's keywords that do not know a `bigint`, or that use floating point or quadratic time.
import { canonicalJson } from "@/lib/json/canonical";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { compareDecimals, plainDecimal } from "../decimal";
import { series } from "../text";
import { compileFormat } from "./formats";

/** Returns what an invalid value must be, such as "must be number". It never quotes the value. */
export type Assertion = (value: Json) => string | undefined;
/** Throws if `operand` is malformed. */
type CompileAssertion = (operand: Json, schema: JsonObject) => Assertion;

const isNumber = (value: Json): value is number | bigint => typeof value === "number" || typeof value === "bigint";

const TYPES = new Map<Json, (value: Json) => boolean>([
  ["null", (value) => value === null],
  ["boolean", (value) => typeof value === "boolean"],
  ["string", (value) => typeof value === "string"],
  ["number", isNumber],
  ["integer", (value) => Number.isInteger(value) || typeof value === "bigint"],
  ["array", Array.isArray],
  ["object", isJsonObject],
]);

function createAssertion(message: string, isValid: (value: Json) => boolean): Assertion {
  return (value) => (isValid(value) ? undefined : message);
}

function compileType(operand: Json, { nullable }: JsonObject): Assertion {
  const names = [operand].flat();
  if (names.length === 0 || !names.every((name) => TYPES.has(name))) {
    throw new Error(`must be ${series([...TYPES.keys()].map(String), "or", Infinity)}`);
  }
  // `nullable` is from OpenAPI 3.0, from which many tools are generated.
  const tests = [...names, ...(nullable === true ? ["null"] : [])].map((name) => TYPES.get(name)!);
  return createAssertion(`must be ${names.join(" or ")}`, (value) => tests.some((test) => test(value)));
}

function compileChoices(choices: Json, message: string): Assertion {
  if (!Array.isArray(choices)) throw new Error("must be an array");
  const scalars = new Set(choices.filter((choice) => typeof choice !== "object"));
  const others = new Set(choices.filter((choice) => typeof choice === "object").map(canonicalJson));
  return createAssertion(message, (value) =>
    typeof value === "object" ? others.size > 0 && others.has(canonicalJson(value)) : scalars.has(value),
  );
}

function compileBound(bound: Json, operator: "<" | ">", isExclusive: boolean): Assertion {
  // In draft-04, a boolean `exclusiveMaximum` or `exclusiveMinimum` only modifies its sibling.
  if (isExclusive && typeof bound === "boolean") return () => undefined;
  if (typeof bound !== "number") throw new Error("must be a number");
  return createAssertion(`must be ${operator}${isExclusive ? "" : "="} ${bound}`, (value) => {
    if (!isNumber(value)) return true;
    const difference = typeof value === "number" ? value - bound : compareDecimals(String(value), bound);
    return difference === 0 ? !isExclusive : difference < 0 === (operator === "<");
  });
}

/** Decimal arithmetic, since 19.99 / 0.01 is no integer in floating point. */
function isMultiple(value: number | bigint, divisor: number): boolean {
  if (Number.isSafeInteger(value) && Number.isSafeInteger(divisor)) return Number(value) % divisor === 0;
  const [valueWhole = "", valueFraction = ""] = plainDecimal(String(value)).split(".");
  const [divisorWhole = "", divisorFraction = ""] = plainDecimal(divisor).split(".");
  if (valueFraction.length > divisorFraction.length) return false;
  const scaledValue = BigInt(valueWhole + valueFraction.padEnd(divisorFraction.length, "0"));
  return scaledValue % BigInt(divisorWhole + divisorFraction) === 0n;
}

export const ASSERTIONS = new Map(
  Object.entries<CompileAssertion>({
    type: compileType,
    const: (operand) => compileChoices([operand], "must be equal to constant"),
    enum: (operand) => compileChoices(operand, "must be equal to one of the allowed values"),
    maximum: (bound, { exclusiveMaximum }) => compileBound(bound, "<", exclusiveMaximum === true),
    minimum: (bound, { exclusiveMinimum }) => compileBound(bound, ">", exclusiveMinimum === true),
    exclusiveMaximum: (bound) => compileBound(bound, "<", true),
    exclusiveMinimum: (bound) => compileBound(bound, ">", true),
    multipleOf(divisor) {
      if (typeof divisor !== "number" || divisor <= 0) throw new Error("must be a number greater than 0");
      return createAssertion(
        `must be multiple of ${divisor}`,
        (value) => !isNumber(value) || isMultiple(value, divisor),
      );
    },
    format: (name) => compileFormat(String(name)) ?? (() => undefined),
    uniqueItems(isUnique) {
      if (typeof isUnique !== "boolean") throw new Error("must be true or false");
      return createAssertion(
        "must not repeat an item",
        (value) => !isUnique || !Array.isArray(value) || new Set(value.map(canonicalJson)).size === value.length,
      );
    },
  }),
);
