// Runs the gated loop with a scripted stand-in for a model, and a tool that only prints.
// Needs COUNTERSIGN_URL and COUNTERSIGN_API_KEY, and fw.ban in the catalog.
import { gatedLoop } from "countersign/loop";

const loop = gatedLoop({
  // Ask your model here, with `instructions`, `tools` and `messages`. They hold tokens only.
  propose({ messages }) {
    if (messages.at(-1).role === "tool") return { text: "IP_ADDRESS_1 is banned." };
    const call = { id: "1", capability: "fw.ban", arguments: '{"ip":"IP_ADDRESS_1"}' };
    return { text: "It is scanning us.", calls: [call] };
  },
  tools: {
    "fw.ban": { description: "Bans an address.", run: ({ ip }) => console.log("Banning", ip) },
  },
});

let result = await loop.run("203.0.113.9 is scanning us. Ban it.");
while (result.status === "suspended") {
  console.error("Waiting for approval:", result.approval.url);
  // The state is plain JSON: another process could do this.
  result = await loop.resume(result.state, { waitMs: Infinity });
}
console.log(result.status === "completed" ? result.summary.real : result.reason);
