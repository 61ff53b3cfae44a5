// The real firewall manifests and policy, from the command line to verified evidence.
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startInstance } from "../support/instance";
import { cli } from "../support/process";
import { createStorage } from "../support/storage";
import { vectorPath } from "./files";

const firewall = (name) => vectorPath(`firewall/${name}`);

test("an alert is read, a ban is approved and consumed once, and the export verifies", async () => {
  const storage = await createStorage();
  onTestFinished(storage.remove);
  const instance = await startInstance({ storage });
  onTestFinished(() => instance.stop());
  const run = async (...args) => {
    const { code, stdout, stderr } = await cli(args, storage);
    expect(code, stderr).toBe(0);
    return stdout.trim();
  };
  await run("catalog", "import", ...["crowdsec.yml", "opnsense.yml", "wireguard.yml"].map(firewall));
  await run("policy", "publish", firewall("policy.example.yml"));
  const agent = await instance.addAgent();

  expect((await agent.decide({ capability: "crowdsec.get_alerts" })).body.decision).toBe("allow");
  expect((await agent.decide({ capability: "crowdsec.hub_upgrade" })).body.decision).toBe("block");
  const ban = { capability: "crowdsec.ban_ip", args: { ip: "203.0.113.9" } };
  const { approval } = (await agent.decide(ban)).body;
  await instance.approve(await instance.addUser("reviewer@example.com"), approval);
  expect([(await agent.consume(approval.id, ban)).status, (await agent.consume(approval.id, ban)).status]).toEqual([
    200, 409,
  ]);

  const bundle = join(storage.folder, "evidence.zip");
  await run("export", "--out", bundle);
  expect(JSON.parse(await run("verify", bundle, "--key", await run("key", "show"), "--json")).ok).toBe(true);
});
