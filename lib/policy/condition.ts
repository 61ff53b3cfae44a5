import type { Json } from "@/lib/json/value";
import { scopeOf } from "./address";
import { NOT_AN_OBJECT, type FieldCondition, type Found } from "./field";
import { OPERATORS } from "./operators";
import { parsing, type Truth } from "./operators/operator";
import type { Subject } from "./policy";

/** An operator with its modifiers, as a test on what was found at the field. */
export function compileCondition({ field, condition }: FieldCondition): (found: Found, subject?: Subject) => Truth {
  const { op, value, not, each, or_absent } = condition;
  const operator = OPERATORS[op];
  const plain = operator.compile(value);
  const test = field.scoped ? parsing(scopeOf, plain) : plain;
  const whenAbsent = or_absent === true || op === "absent";
  const acceptsAnything = operator.kind === "presence" && !field.scoped;

  function testOne(item: Json, subject?: Subject): Truth {
    if (typeof item === "object") return acceptsAnything && item !== null ? test("", subject) : null;
    // Operators compare a decimal string exactly.
    const truth = test(typeof item === "bigint" ? String(item) : item, subject);
    return not && truth !== null ? !truth : truth;
  }

  function testEach(items: Json[], subject?: Subject): Truth {
    const decisive = each === "any";
    let truth: Truth = !decisive;
    for (const item of items) {
      const one = testOne(item, subject);
      if (one === decisive) return decisive;
      if (one === null) truth = null;
    }
    return truth;
  }

  return (found, subject) => {
    if (found === undefined) return whenAbsent;
    if (found === NOT_AN_OBJECT) return null;
    if (!each) return testOne(found, subject);
    if (!Array.isArray(found)) return null;
    return found.length === 0 ? whenAbsent : testEach(found, subject);
  };
}

/** What the argument must be for the condition to be evaluable. */
export function expectation({ field, condition }: FieldCondition): string {
  const item = field.scoped ? "an IP address or a range within one scope" : OPERATORS[condition.op].expects;
  return condition.each ? `a list, each item ${item}` : item;
}

function describeItem({ field, condition }: FieldCondition, item: Json, subject: Subject): string {
  if (item === null) return "is null";
  if (typeof item === "object") return Array.isArray(item) ? "is a list" : "is an object";
  if (typeof item !== "string") return typeof item === "boolean" ? "is a boolean" : "is a number";
  const cause = field.scoped ? undefined : OPERATORS[condition.op].describeCause?.(item, condition.value, subject);
  return cause ?? "is text in another form";
}

/** Why the condition is unevaluable on `found`. The result never includes the value. */
export function describeCause({ field, condition }: FieldCondition, found: Found, subject: Subject): string {
  if (found === undefined || found === NOT_AN_OBJECT) return "its path runs through a value that is not an object";
  const { each, ...itemCondition } = condition;
  if (!each) return `the argument ${describeItem({ field, condition }, found, subject)}`;
  if (!Array.isArray(found)) return "the argument is not a list";
  const testItem = compileCondition({ field, condition: itemCondition });
  const index = found.findIndex((item) => item === null || testItem(item, subject) === null);
  return `item ${index + 1} ${describeItem({ field, condition }, found[index] ?? null, subject)}`;
}
