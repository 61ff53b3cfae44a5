// Usage: npm run bench [-- SUITE...]
import { cpus } from "node:os";
import { Scope } from "./measure";
import { analysis } from "./suites/analysis";
import { audit } from "./suites/audit";
import { bridges } from "./suites/bridges";
import { custody } from "./suites/custody";
import { desk } from "./suites/desk";
import { editor } from "./suites/editor";
import { backtest } from "./suites/backtest";
import { evaluate } from "./suites/evaluate";
import { evidence } from "./suites/evidence";
import { fullLog } from "./suites/full-log";
import { http, sizes } from "./suites/http";
import { loop } from "./suites/loop";
import { notifications } from "./suites/notifications";
import { overview } from "./suites/overview";
import { sdk } from "./suites/sdk";
import { soak } from "./suites/soak";
import { vault } from "./suites/vault";

const SUITES: Record<string, (scope: Scope) => Promise<void>> = {
  audit,
  evaluate,
  analysis,
  editor,
  backtest,
  evidence,
  bridges,
  custody,
  desk,
  "full-log": fullLog,
  http,
  loop,
  notifications,
  overview,
  sdk,
  sizes,
  soak,
  vault,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES);
const unknown = chosen.find((name) => !Object.hasOwn(SUITES, name));
if (unknown) {
  console.error(`There is no suite named ${unknown}. Choose from: ${Object.keys(SUITES).join(", ")}.`);
  process.exit(2);
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`);
for (const name of chosen) await Scope.run(SUITES[name]!);
