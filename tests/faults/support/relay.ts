import { once } from "node:events";
import { connect, createServer } from "node:net";

/** PostgreSQL's ReadyForQuery message, outside any transaction. */
const IDLE = "Z\0\0\0\x05I";

/** A loopback TCP relay in front of the site's own PostgreSQL, which knows just enough to tell a commit. */
export async function startRelay({ onTestFinished }, { storage }) {
  const target = new URL(storage.env.DATABASE_URL);
  const links = new Set();
  let trap;
  let refusesListeners = false;

  const server = createServer({ noDelay: true }, (client) => {
    const database = connect({ host: target.hostname, port: Number(target.port), noDelay: true });
    const cut = () => [client, database].forEach((socket) => socket.destroy());
    const link = { cut, isSilent: false, isListening: false };
    links.add(link);
    /** What has been sent since the connection was last outside a transaction. */
    let sent = "";
    let onCommitted;
    client.on("data", (bytes) => {
      const text = bytes.toString("latin1");
      sent += text;
      link.isListening ||= text.includes("LISTEN ");
      if (link.isListening && refusesListeners) return cut();
      const commits = sent.includes("log_append") && (!sent.includes("BEGIN") || text.includes("COMMIT"));
      if (commits && trap && !link.isSilent && sent.includes(trap.about)) {
        const { when, spring } = trap;
        trap = undefined;
        if (when === "before") return spring(link);
        onCommitted = () => spring(link);
      }
      if (!link.isSilent) database.write(bytes);
    });
    database.on("data", (bytes) => {
      const isIdle = bytes.toString("latin1").endsWith(IDLE);
      if (isIdle) sent = "";
      if (onCommitted) return isIdle && onCommitted();
      if (!link.isSilent) client.write(bytes);
    });
    for (const socket of [client, database]) {
      socket.on("error", () => {}).on("close", () => link.isSilent || (cut(), links.delete(link)));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const { cut } of links) cut();
  });

  /** Strikes the next commit whose entries hold the text `about`: `before` it is sent on, or `after` it took effect. */
  const atCommit = (about, when, strike) =>
    new Promise((resolve) => (trap = { about, when, spring: (link) => resolve(strike(link)) }));
  return {
    env: { DATABASE_URL: Object.assign(new URL(target), { host: `127.0.0.1:${server.address().port}` }).href },
    cutAtCommit: (about, when) => atCommit(about, when, (link) => link.cut()),
    /** As when a firewall forgets its state: open connections pass nothing more and never close. New ones work. */
    silenceAtCommit: (about, when) => atCommit(about, when, () => links.forEach((link) => (link.isSilent = true))),
    listeners: () => [...links].filter(({ isListening, isSilent }) => isListening && !isSilent),
    refuseListeners: (refuses) => void (refusesListeners = refuses),
  };
}
