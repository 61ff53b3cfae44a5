// What the scripted model answers. Like a real one, it is given tokens only.
import type { Reply, Turn } from "./scripted-model";

const ADDRESS = /\bIP_[A-Z]+_\d+\b/;

export const LOOP_NOTICE =
  "Demo: the model is a script and the firewall is simulated. Whatever you ask, the script reads the alerts, bans " +
  "the first address in your request or else in the alerts, and reloads. Try “Ban 198.51.100.7”, then approve as " +
  "reviewer@example.com in a private window.";

export function firewallScript({ request, results }: Turn): Reply {
  const [ip] = ADDRESS.exec(request) ?? ADDRESS.exec(results[0] ?? "") ?? [];
  const replies: Reply[] = [
    { call: "firewall.get_alerts", args: { since: "1h" }, rationale: "I will read the recent alerts first." },
    { call: "firewall.ban_ip", args: { ip, duration: "24h" }, rationale: `Banning ${ip} should stop the attempts.` },
    { call: "firewall.reload", rationale: "The ban applies only after a reload." },
  ];
  return replies[results.length] ?? { say: `I banned ${ip} for 24 hours and reloaded the firewall.` };
}
