import { setTimeout as sleep } from "node:timers/promises";
import { vi } from "vitest";
import { dice } from "./settings";
import { NO_ANSWER, REVIEWERS } from "./site";

const CLIENTS = 6;
const RACERS = 3;

export const until = (condition, timeout = 60_000) => vi.waitUntil(condition, { timeout, interval: 10 });
export const isSettled = ({ status }) => status !== NO_ANSWER.status && status !== 503;

/**
 * Agents and reviewers who keep working through whatever happens to the site's servers. `heard` has each answer that
 * they got, as `{ kind, status, body }` and what was asked.
 */
export function startWorkload({ signal, onTestFinished }, { servers }, { pauseMs = 50, padding = "" } = {}) {
  const heard = [];
  let requests = 0;
  let isStopping = false;
  let isAbandoned = false;

  async function client(number) {
    const { below, pick } = dice(`client ${number}`);
    async function attempt(asked, call, server = pick(servers)) {
      const { status, body } = await call(server);
      heard.push({ ...asked, server, status, body });
      if (!isSettled({ status })) await sleep(100);
      return { status, body };
    }
    async function persist(asked, call) {
      for (;;) {
        const answer = await attempt(asked, call);
        if (isSettled(answer) || isAbandoned || signal.aborted) return answer;
      }
    }
    function proposal(capability, args, hasKey) {
      const request = `request-${++requests}`;
      const body = { capability, args, rationale: padding, correlation: { correlation_id: request } };
      const headers = hasKey ? { "idempotency-key": request } : {};
      return [{ kind: "decision", request }, (server) => server.ask((agent) => agent.decide(body, headers))];
    }
    const simple = (hasKey) => proposal(pick(["fw.list", "fw.list", "fw.reload", "fw.wipe"]), {}, hasKey);

    async function decideAndReplay() {
      const keyed = simple(true);
      await persist(...keyed);
      await attempt(...keyed);
    }

    async function seekApproval() {
      const needsTwo = below(3) === 0;
      const action = needsTwo
        ? { capability: "fw.open_port", args: { port: below(65_536) } }
        : { capability: "fw.ban", args: { ip: `203.0.113.${below(256)}` } };
      const { approval } = (await persist(...proposal(action.capability, action.args, true))).body;
      if (!approval) return;
      const { id } = approval;
      const consume = [{ kind: "consume", id }, (server) => server.ask((agent) => agent.consume(id, action))];
      const verdict = below(5) === 0 ? "reject" : "approve";
      const votes = REVIEWERS.slice(0, needsTwo ? 2 : 1).map((email) =>
        persist({ kind: "vote", id, email, verdict }, (server) => server.vote(email, approval, verdict)),
      );
      // One consume races the votes, and the others each other.
      await Promise.all([...votes, below(3) === 0 && attempt(...consume)]);
      const raced = await Promise.all(Array.from({ length: RACERS }, () => persist(...consume)));
      if (!raced.some(({ status }) => status === 200)) return;
      const report = (agent) => agent.outcome(approval.decision_id, { status: "succeeded" });
      await persist({ kind: "outcome" }, (server) => server.ask(report));
    }

    const decide = () => attempt(...simple(false));
    while (!isStopping) {
      await pick([decide, decide, decide, decideAndReplay, decideAndReplay, seekApproval])();
      await sleep(below(2 * pauseMs));
    }
  }

  const clients = Promise.all(Array.from({ length: CLIENTS }, (_, number) => client(number)));
  onTestFinished(() => void (isStopping = isAbandoned = true));
  return {
    heard,
    /** Resolves once every server has answered a decision, and an approval has been used, all from now on. */
    served(timeout = undefined) {
      const from = heard.length;
      return until(() => {
        const granted = heard.slice(from).filter(({ status }) => status === 200);
        return (
          granted.some(({ kind }) => kind === "consume") &&
          servers.every((one) => granted.some(({ kind, server }) => kind === "decision" && server === one))
        );
      }, timeout);
    },
    /** Resolves once a request is refused as unavailable, from now on. */
    refused() {
      const from = heard.length;
      return until(() => heard.slice(from).some(({ body }) => body.code === "unavailable"));
    },
    stop() {
      isStopping = true;
      return clients;
    },
  };
}
