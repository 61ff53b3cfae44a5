import { judge } from "@/lib/policy/judge";
import { compilePolicy } from "@/lib/policy/compile";
import { parsePolicy } from "@/lib/policy/parse";
import { advance } from "../advance";
import { newRun } from "../new-run";

const POLICY = compilePolicy(
  parsePolicy(`
rules:
  - { match: { capability: fw.ban, args: { ip: { op: eq, value: 10.0.0.1 } } }, effect: block, reason: That is the gateway. }
  - { match: { capability: fw.ban }, effect: require_approval, reason: A ban can lock people out. }
  - { match: { capability: fw.reload }, effect: warn, reason: Reloading drops 10.9.9.9. }
  - { match: { capability: fw.list }, effect: allow }
`).policy,
);

export const call = (capability, args = {}) => ({ id: "c", capability, arguments: JSON.stringify(args) });
export const calling = (...calls) => ({ text: "", calls });
export const DONE = { text: "Done." };

/** Ports around the real evaluator, with a model that gives `answers` in turn. States pass through JSON. */
export function rig(answers, tool = () => "ok") {
  const seen = { prompts: [], ran: [], saved: [], reports: [], decided: [], withdrawn: [], approvals: new Map() };
  const ports = {
    propose(prompt) {
      const answer = answers[Math.min(seen.prompts.push(prompt), answers.length) - 1];
      return typeof answer === "function" ? answer(prompt) : answer;
    },
    gate: {
      async decide(action, suspendedBy) {
        const { decision, reason } = judge(null, POLICY, { agent: "a", ...action });
        const id = String(seen.decided.push(action));
        if (decision !== "require_approval") return { decision, reason, decisionId: id, permit: action };
        seen.approvals.set(id, "pending");
        const approval = { id, intentionHash: "hash", url: "url", expiresAt: "later" };
        const verdict = { decision, reason, decisionId: id, approval };
        seen.storedWithApproval = suspendedBy(verdict);
        return verdict;
      },
      async consume({ id }, action) {
        const status = seen.approvals.get(id);
        if (status !== "approved") return { status, reason: "A reviewer said no." };
        seen.approvals.set(id, "taken");
        return { status: "consumed", permit: action };
      },
      report: async (_, status) => void seen.reports.push(status),
      withdraw: async ({ id }) => void seen.withdrawn.push(id),
    },
    tools: {
      offered: [
        { capability: "fw.list" },
        { capability: "fw.reload" },
        { capability: "fw.ban", check: ({ ip }) => (typeof ip === "string" ? undefined : `Bad: ${ip}`) },
      ],
      async execute(permit) {
        seen.ran.push([permit.capability, structuredClone(permit.args)]);
        return { status: "succeeded", result: await tool(permit) };
      },
    },
    now: () => performance.now(),
    save: (state) => void seen.saved.push(JSON.parse(JSON.stringify(state))),
  };
  return Object.assign(seen, {
    ports,
    start: (request = "Ban 203.0.113.9.") => advance(newRun(request, [], ports.now), ports),
    resume: (state = seen.saved.at(-1)) => advance(state, ports),
    approve: ({ approval }) => seen.approvals.set(approval.id, "approved"),
    lastMessage: () => seen.prompts.at(-1).messages.at(-1),
  });
}
