import { expect, test } from "vitest";
import { compilePolicy } from "@/lib/policy/compile";
import { compileCatalog } from "@/lib/policy/compile-catalog";
import { judge } from "@/lib/policy/judge";
import { parsePolicy } from "@/lib/policy/parse";
import { parseCatalog } from "@/lib/policy/parse-catalog";
import { readVector } from "./files";

const read = (name) => readVector(`firewall/${name}.yml`);
const catalog = compileCatalog(["crowdsec", "opnsense", "wireguard"].map((name) => parseCatalog(read(name)).namespace));
const parsed = parsePolicy(read("policy.example"));

test("the three manifests load unchanged", () => {
  expect(catalog.size).toBe(128);
});

test.each([
  ["crowdsec.get_alerts", {}, "allow", "rule_matched"],
  ["crowdsec.ban_ip", { ip: "203.0.113.9" }, "require_approval", "rule_matched"],
  ["crowdsec.ban_ip", { ip: null }, "block", "invalid_arguments"],
  ["crowdsec.hub_upgrade", {}, "block", "rule_matched"],
  ["opnsense.block_ip", {}, "block", "no_matching_rule"],
  ["crowdsec.get_everything", {}, "block", "unknown_capability"],
])("%s %j is %s", (capability, args, decision, code) => {
  const verdict = judge(catalog, compilePolicy(parsed.policy), { agent: "agent", capability, args });
  expect(verdict).toMatchObject({ decision, reasonCodes: [code] });
});
