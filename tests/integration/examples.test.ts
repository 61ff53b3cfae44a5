import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { sampleOf, STACKS } from "@/components/connect/snippets";
import { isInstalled, startScript } from "../support/program";
import { useGate } from "../support/sdk";
import { standIn } from "../support/stand-in";
import { ROOT } from "../support/storage";

const gate = useGate();
const ARGS = { ip: "203.0.113.9", note: `it's "$HOME" \\ é` };
const NEEDS = { ".sh": ["bash", "curl", "jq"], ".py": ["python3"], ".mjs": [] };
// `npm test` needs only Node. CI installs these programs, so nothing is skipped there.
const canRun = (file) => NEEDS[extname(file)].every(isInstalled);
const settings = (url = gate.instance.url) => ({ COUNTERSIGN_URL: url, COUNTERSIGN_API_KEY: gate.agent.apiKey });

for (const file of ["gated.sh", "gated.py", "gated.mjs"]) {
  describe.runIf(canRun(file))(file, () => {
    const start = (capability, url = undefined) =>
      startScript(join(ROOT, "examples", file), [capability, JSON.stringify(ARGS)], settings(url));

    async function startWaiting() {
      const script = start("fw.ban");
      const id = await vi.waitUntil(() => /apr_\w+/.exec(script.output.stderr)?.[0], 30_000);
      expect(script.output.stdout).toBe("");
      return { ...script, approval: await gate.approval(id) };
    }

    it("runs a call with a warning, and has reported the outcome when it ends", async () => {
      const { code, stdout, stderr } = await start("fw.reload").ended;
      expect([code, stderr]).toEqual([0, "Warning: Reloading drops connections.\n"]);
      expect(JSON.parse(stdout.replace("Running with", ""))).toEqual(ARGS);
      expect(await gate.logged("outcome")).toMatchObject([{ status: "succeeded" }]);
    });

    it("runs an approved call", async () => {
      const { approval, ended } = await startWaiting();
      expect(JSON.parse(approval.canonical_intention).args).toEqual(ARGS);
      await gate.approve(approval);
      expect(await ended).toMatchObject({ code: 0, stdout: expect.stringContaining("Running with") });
      expect((await gate.approval(approval.id)).state).toBe("consumed");
    });

    it("runs neither a blocked nor a rejected call, and says why", async () => {
      const notRun = (reason) => ({ code: 1, stdout: "", stderr: expect.stringContaining(reason) });
      expect(await start("fw.wipe").ended).toEqual(notRun("Never wipe."));
      const { approval, ended } = await startWaiting();
      await gate.reject(approval, "That is our office.");
      expect(await ended).toEqual(notRun("That is our office."));
    });

    it("withdraws its request when interrupted", async () => {
      const { approval, child, ended } = await startWaiting();
      child.kill("SIGINT");
      expect((await ended).stdout).toBe("");
      expect((await gate.approval(approval.id)).state).toBe("cancelled");
    });

    it("runs nothing on an answer that is no decision", async () => {
      const { url } = await standIn(gate.instance.url, ({ response }) => response.end("{}"));
      expect(await start("fw.list", url).ended).toMatchObject({ code: 1, stdout: "" });
    });
  });
}

describe("the console's snippets", () => {
  const snippets = STACKS.flatMap((stack) => stack.snippets(sampleOf("", "fw.list")));
  for (const { file, text } of snippets.filter(({ file = "" }) => extname(file) in NEEDS)) {
    it.runIf(canRun(file))(`${file} makes a first request`, async () => {
      const folder = join(gate.instance.storage.folder, gate.agent.name);
      mkdirSync(join(folder, "node_modules"), { recursive: true });
      symlinkSync(ROOT, join(folder, "node_modules/countersign"));
      writeFileSync(join(folder, file), text);
      const { code, stdout } = await startScript(join(folder, file), [], settings()).ended;
      expect([code, stdout]).toEqual([0, expect.stringMatching(/allow|Running with/)]);
      expect(await gate.logged("decision")).toMatchObject([{ capability: "fw.list", record: { decision: "allow" } }]);
    });
  }
});
