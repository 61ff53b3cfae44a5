import {
  applyEdits,
  findNodeAtLocation,
  type JSONPath,
  modify,
  parse,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import type { HostName } from "@/lib/contracts/hosts";
import { Problem } from "@/lib/contracts/problem";
import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { HOSTS, OR_BLOCK } from "./hosts";
import { type HookOptions, optionWords } from "./options";

/** The host's time-out is this much later than the hook's deadline. */
const MARGIN_SECONDS = 30;

function shellWord(word: string): string {
  if (/^[\w@+=:,./-]+$/.test(word)) return word;
  return process.platform === "win32" ? `"${word}"` : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

function readSettings(text: string, event: string): { settings: JsonObject; entries: Json[] } {
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    throw new Problem("invalid_request", `Line ${line} is not valid JSON (${printParseErrorCode(errors[0].error)}).`);
  }
  const hooks = isJsonObject(settings) && (settings.hooks === undefined ? {} : settings.hooks);
  const entries = isJsonObject(hooks) && (hooks[event] === undefined ? [] : hooks[event]);
  if (Array.isArray(entries)) return { settings: settings as JsonObject, entries };
  throw new Problem("invalid_request", `It is not an object in which hooks.${event} is a list.`);
}

function switchedOffBy({ disableAllHooks, hooksConfig }: JsonObject): string | undefined {
  if (disableAllHooks === true) return "disableAllHooks";
  if (!isJsonObject(hooksConfig)) return undefined;
  if (hooksConfig.enabled === false) return "hooksConfig.enabled to false";
  return [hooksConfig.disabled].flat().includes("countersign") ? "countersign in hooksConfig.disabled" : undefined;
}

/** Where earlier installations are, last first. A group that also holds the user's own hooks loses only ours. */
function earlierHooks(entries: Json[], name: HostName): JSONPath[] {
  const pattern = new RegExp(String.raw`countersign(\.mjs)?['"]? hook ${name}( |$)`);
  // A line that runs something else as well is the user's own.
  const isAlone = (command: string): boolean => !/[;&|\n]/.test(command.replace(/\\.|'[^']*'|"[^"]*"/g, ""));
  const isOurs = (item: Json): boolean =>
    isJsonObject(item) && pattern.test(String(item.command)) && isAlone(String(item.command).replace(OR_BLOCK, ""));
  const found = entries.flatMap((entry, at): JSONPath[] => {
    const handlers = isJsonObject(entry) && Array.isArray(entry.hooks) ? entry.hooks : [entry];
    const ours = handlers.flatMap((handler, place) => (isOurs(handler) ? [[at, "hooks", place]] : []));
    return ours.length > 0 && ours.length === handlers.length ? [[at]] : ours;
  });
  return found.reverse();
}

/** For an item that has a neighbour. The library's own removal breaks a list whose bracket follows the last item. */
function withoutItem(text: string, path: JSONPath): string {
  const item = findNodeAtLocation(parseTree(text)!, path)!;
  const items = item.parent!.children!;
  const place = items.indexOf(item);
  const previous = items[place - 1];
  return previous
    ? text.slice(0, previous.offset + previous.length) + text.slice(item.offset + item.length)
    : text.slice(0, item.offset) + text.slice(items[1]!.offset);
}

/** A settings file's text with the hook in it once. Everything else stays, comments included. */
export function withHook(original: string, name: HostName, program: string[], options: HookOptions): string {
  const { event, entry, preamble = {} } = HOSTS[name];
  let text = original.trim() === "" ? "{}\n" : original;
  const { settings, entries } = readSettings(text, event);
  const off = switchedOffBy(settings);
  if (off) throw new Problem("invalid_request", `It sets ${off}, so the hook would never run. Remove that first.`);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  function set(path: JSONPath, value: Json): void {
    text = applyEdits(text, modify(text, path, value, { formattingOptions }));
  }

  for (const [key, value] of Object.entries(preamble)) if (settings[key] === undefined) set([key], value);
  const command = [...program, "hook", name, ...optionWords(options)].map(shellWord).join(" ");
  const wanted = entry(command, options.deadline + MARGIN_SECONDS);
  const earlier = earlierHooks(entries, name);
  const replaced = earlier.findLast((path) => path.length === 1);
  set(["hooks", event, replaced?.[0] ?? -1], wanted);
  for (const path of earlier) if (path !== replaced) text = withoutItem(text, ["hooks", event, ...path]);

  // With a repeated key, the edit lands in the first and the host reads the last.
  if (readSettings(text, event).entries.some((one) => JSON.stringify(one) === JSON.stringify(wanted))) return text;
  throw new Problem("invalid_request", `It has the key hooks or ${event} twice.`);
}
