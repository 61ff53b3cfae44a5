import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { engines } from "@/package.json";
import { ROOT } from "../support/storage";

const REPORT_OLD_VERSION = 'data:text/javascript,Object.defineProperty(process.versions, "node", { value: "24.9.0" })';

test.each([["bin/countersign.mjs serve"], ["bin/countersign.mjs hook claude-code"], ["scripts/ready.mjs"]])(
  "%s stops on an older Node.js and names both versions",
  (command) => {
    const args = ["--import", REPORT_OLD_VERSION, ...command.split(" ")];
    expect(spawnSync(process.execPath, args, { cwd: ROOT, encoding: "utf8", timeout: 10_000 })).toMatchObject({
      status: 2,
      stdout: "",
      stderr: `Countersign requires Node.js ${engines.node.replace(">=", "")} or later, but found 24.9.0.\n`,
    });
  },
);
