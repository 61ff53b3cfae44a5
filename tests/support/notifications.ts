import { afterAll, afterEach, beforeAll, expect, onTestFinished } from "vitest";
import { OPERATOR } from "@/lib/server/services/actor";
import { listDeliveries } from "@/lib/server/services/notifications/list-destinations";
import { saveDestination } from "@/lib/server/services/notifications/save-destination";
import { startInstance } from "./instance";
import { SIGNING_SECRET, startMailServer, startReceiver } from "./receivers";

const POLICY = `
rules:
  - { id: reads, match: { capability: fw.list }, effect: allow }
  - { id: reloads, match: { capability: fw.reload }, effect: warn }
  - { id: bans, match: { capability: fw.ban }, effect: require_approval }
  - { id: wipes, match: { capability: fw.wipe }, effect: require_approval, approval: { groups: [network] } }
  - id: ports
    match: { capability: fw.open_port }
    effect: require_approval
    approval: { groups: [network], escalate: { after: 1, to: security } }
`;
export const BAN = { capability: "fw.ban", args: { ip: "203.0.113.9" }, rationale: "It scans our ports." };

export const eventually = (read) => expect.poll(read, { timeout: 15_000, interval: 25 });

/** One instance for a file's tests. Destinations and receivers last for one test. */
export function useNotifications() {
  let count = 0;
  const desk = {
    ask: async (intention = BAN) => (await desk.agent.decide(intention)).body.approval,
    save: (input) => saveDestination(desk.gate, OPERATOR, input),
    history: ({ id }) => listDeliveries(desk.gate, OPERATOR, id),
    row: ({ id }) => desk.gate.db.notificationDestination.findUnique({ where: { id } }),
    /** Waits until the newest message's attempt has been recorded with this result. */
    settled: (destination, result) =>
      eventually(async () => (await desk.history(destination))[0]?.result).toMatch(result),
    /** Lets a quiet time or a pause between attempts be over. */
    skipPause: ({ id }) => desk.gate.db.notificationDestination.update({ where: { id }, data: { dueAt: new Date(0) } }),
    async add(receiver, settings) {
      onTestFinished(receiver.stop);
      const input = { name: `destination-${++count}`, ...settings };
      const { id } = await desk.save(input);
      return Object.assign(receiver, { id, input: { ...input, id } });
    },
    async addWebhook(settings = {}) {
      const receiver = await startReceiver();
      return desk.add(receiver, { channel: "webhook", url: receiver.url, secret: SIGNING_SECRET, ...settings });
    },
    async addMail(settings = {}, options = {}) {
      const server = await startMailServer(options);
      return desk.add(server, { ...server.settings, ...settings });
    },
  };
  beforeAll(async () => {
    const instance = await startInstance({ policy: POLICY });
    Object.assign(desk, { instance, gate: instance.gate, agent: await instance.addAgent() });
    desk.network = await instance.addUser("net@example.com", ["reviewer"], ["network"]);
    desk.security = await instance.addUser("sec@example.com", ["reviewer"], ["security"]);
  });
  afterEach(() => desk.gate.db.notificationDestination.deleteMany());
  afterAll(() => desk.instance.stop());
  return desk;
}
