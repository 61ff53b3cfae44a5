import { parseLargeInteger } from "@/lib/json/large-integers";
import { MAX_DEPTH } from "@/lib/json/strict";
import { isJsonObject } from "@/lib/json/value";
import { ArgumentsError } from "./errors";

type Path = (string | number)[];

/**
 * The arguments as JSON text, which nobody can change afterwards. Each property is read once. A member that is
 * `undefined` counts as left out; anything else that JSON.stringify would drop or convert is refused.
 */
export function freezeArguments(args: unknown): string {
  if (!isJsonObject(args)) throw new ArgumentsError("The arguments must be an object.");
  return write(args, []);
}

function write(value: unknown, path: Path): string {
  if (value === null || typeof value === "boolean") return String(value);
  if (typeof value === "number") return Number.isFinite(value) ? String(value) : refuse(path, String(value));
  // Any other bigint would be a number in the copy that runs.
  if (typeof value === "bigint" && parseLargeInteger(String(value)) !== undefined) return String(value);
  if (typeof value === "string") {
    return value.isWellFormed() ? JSON.stringify(value) : refuse(path, "text with a lone surrogate");
  }
  if (typeof value !== "object") return refuse(path, value === undefined ? "undefined" : `a ${typeof value}`);
  // The request's own object is one level more.
  if (path.length + 2 > MAX_DEPTH) return refuse(path.slice(0, 5), "circular or nested too deeply");

  if (Array.isArray(value)) return `[${Array.from(value, (item, index) => writeAt(index, item, path)).join(",")}]`;
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype !== null && Object.getPrototypeOf(prototype) !== null) {
    return refuse(path, `an instance of ${value.constructor?.name || "a class"}`);
  }
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return `{${members.map(([key, member]) => `${write(key, path)}:${writeAt(key, member, path)}`).join(",")}}`;
}

function writeAt(key: string | number, value: unknown, path: Path): string {
  path.push(key);
  const text = write(value, path);
  path.pop();
  return text;
}

function refuse(path: Path, what: string): never {
  throw new ArgumentsError(`${["args", ...path].join(".")} is ${what}, which JSON cannot carry faithfully.`);
}
