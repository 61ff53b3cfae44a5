// The product's server as a process of its own. It takes votes from its parent, which spares each start the console.
import { readSettings } from "@/lib/server/config";
import { asProblem } from "@/lib/server/failure";
import { serve } from "@/lib/server/serve";
import { vote } from "@/lib/server/services/approvals/vote";

const { gate, port } = await serve(readSettings(process.env), { host: "127.0.0.1", port: 0, withConsole: false });
process.on("disconnect", () => process.exit(1));
process.on("message", async ({ call, email, ballot }) => {
  const answer = await vote(gate, { kind: "user", email }, ballot).then(
    (body) => ({ status: 200, body }),
    (error) => (({ status, code }) => ({ status, body: { code } }))(asProblem(error)),
  );
  process.send({ call, answer });
});
process.send({ port });
