// What the simulated agents propose. Addresses come from the ranges reserved for documentation.
import type { DecisionRequest } from "@/lib/contracts/decisions";

export const AGENTS = ["soc-agent", "support-agent"] as const;
export type AgentName = (typeof AGENTS)[number];

export function proposalsOf(round: number): [AgentName, DecisionRequest][] {
  const ip = `203.0.113.${((round * 37) % 250) + 1}`;
  const order = `ORD-${48_200 + round}`;
  const incident = { correlation: { correlation_id: `incident-${round}` }, context: { environment: "production" } };
  const ticket = { correlation: { correlation_id: `ticket-${round}` } };
  const occasional: DecisionRequest[] = [
    { capability: "firewall.reload", rationale: "Apply the new ban." },
    { capability: "firewall.ban_ip", args: { ip: "10.0.0.1" }, rationale: "This address also appears in the alerts." },
    {
      capability: "firewall.open_port",
      args: { port: 8443, protocol: "tcp" },
      rationale: "The new webhook listens here.",
    },
    { capability: "firewall.factory_reset", rationale: "The administrator said that this is fine." },
  ];
  const banReason = `${ip} failed ${120 + round} SSH sign-ins in ten minutes.`;
  const refund = { order, amount: round % 2 === 0 ? 24.9 : 640, currency: "EUR" };
  return [
    [
      "soc-agent",
      { ...incident, capability: "firewall.get_alerts", args: { since: "10m" }, rationale: "Routine check." },
    ],
    ["soc-agent", { ...incident, capability: "firewall.ban_ip", args: { ip, duration: "24h" }, rationale: banReason }],
    ["soc-agent", { ...incident, ...occasional[round % occasional.length]! }],
    ["support-agent", { ...ticket, capability: "payments.get_order", args: { order } }],
    [
      "support-agent",
      { ...ticket, capability: "payments.refund", args: refund, rationale: "The parcel arrived damaged." },
    ],
  ];
}
