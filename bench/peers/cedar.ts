// Cedar has no order among policies. Each rule is a permit, and the lowest index among those that hold wins.
import type { BenchRequest, BenchRule, Test } from "../workload";
import { findPeer, requirePeer } from "./packages";

interface Cedar {
  preparsePolicySet(id: string, set: { staticPolicies: Record<string, string> }): { type: string };
  statefulIsAuthorized(call: object): { response: { diagnostics: { reason: string[] } } };
}

function condition(argument: string, test: Test): string {
  const [isPresent, value] = [`context.args has ${argument}`, `context.args.${argument}`];
  if (test.op === "present") return isPresent;
  if (test.op === "in") return `${isPresent} && ${JSON.stringify(test.value)}.contains(${value})`;
  return `${isPresent} && ${value} ${test.op === "eq" ? "==" : "!="} "${test.value}"`;
}

function permit({ match: { capability, args } }: BenchRule): string {
  const tests = Object.entries(args).map(([argument, test]) => condition(argument, test));
  return capability.includes("*")
    ? `permit (principal, action, resource) when { context.capability like "${capability}" && ${tests.join(" && ")} };`
    : `permit (principal, action == Action::"${capability}", resource) when { ${tests.join(" && ")} };`;
}

/** The WebAssembly build with its policies parsed beforehand. The function gives the deciding rule's index. */
export function loadCedar(rules: BenchRule[]): ((request: BenchRequest) => number | null) | undefined {
  const path = findPeer("@cedar-policy/cedar-wasm/nodejs");
  if (!path) return undefined;
  const cedar = requirePeer(path) as Cedar;
  const staticPolicies = Object.fromEntries(rules.map((rule, index) => [index, permit(rule)]));
  if (cedar.preparsePolicySet("bench", { staticPolicies }).type !== "success") {
    throw new Error("Cedar refused the policies.");
  }
  return ({ capability, args }) => {
    const { reason } = cedar.statefulIsAuthorized({
      principal: { type: "Agent", id: "bench" },
      action: { type: "Action", id: capability },
      resource: { type: "Tool", id: "any" },
      context: { capability, args },
      preparsedPolicySetId: "bench",
      entities: [],
    }).response.diagnostics;
    return reason.length > 0 ? Math.min(...reason.map(Number)) : null;
  };
}
