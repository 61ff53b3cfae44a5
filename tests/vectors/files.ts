import { readFileSync } from "node:fs";
import { join } from "node:path";

export const vectorPath = (path: string) => join(import.meta.dirname, "../../../shared/vectors", path);
export const readVector = (path: string) => readFileSync(vectorPath(path), "utf8");
export const readJsonVector = (path: string) => JSON.parse(readVector(path));
