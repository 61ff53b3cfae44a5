import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./storage";

const FENCED = /^```(\w*) ?(.*)\n([^]*?)^```$/gm;

export const PAGES = ["", "docs"].flatMap((folder) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(folder, name)),
);

/** A page's `prose` and its code `blocks`. A block's `label` is what follows its language. */
export function readPage(page) {
  const text = readFileSync(join(ROOT, page), "utf8");
  const blocks = [...text.matchAll(FENCED)].map(([, language, label, code]) => ({ language, label, code }));
  return { text, prose: text.replace(FENCED, ""), blocks };
}

/** The page's blocks with this language and label, as one text. */
export function examplesOf(page, language, label = "") {
  const found = readPage(page).blocks.filter((block) => block.language === language && block.label === label);
  if (found.length === 0) throw new Error(`${page} has no block "${language} ${label}".`);
  return found.map(({ code }) => code).join("");
}
