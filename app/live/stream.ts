import { HEARTBEAT_MS, type LiveMessage } from "@/lib/contracts/live";
import type { Visit } from "@/lib/server/auth/guards";
import type { UserActor } from "@/lib/server/services/actor";
import { watchQueue } from "@/lib/server/services/approvals/queue-feed";
import { resumeSession } from "@/lib/server/services/sessions/session";

/** Messages that a client may leave unread before it is dropped. */
const MAX_BACKLOG = 100;

const accessOf = ({ roles, groups }: UserActor): string => JSON.stringify([roles, groups]);

/**
 * Tells one console what has changed. Its session is checked at every heartbeat and whenever anyone's access changes,
 * and messages wait for a check that is under way. So a change costs no query for each console.
 */
export function liveStream({ gate, claim, actor: admitted }: Visit): ReadableStream<Uint8Array> {
  let actor = admitted;
  let turn = Promise.resolve();
  let stop: (() => void) | undefined;

  function release(): void {
    stop?.();
    stop = undefined;
  }

  function start(controller: ReadableStreamDefaultController<Uint8Array>): void {
    // Whatever went wrong, the browser shows that the connection is lost and opens another.
    function end(): void {
      if (stop) controller.close();
      release();
    }
    function write(json: string): void {
      controller.enqueue(Buffer.from(`data: ${json}\n\n`));
      if (controller.desiredSize! < -MAX_BACKLOG) end();
    }
    const send = (message: LiveMessage): void => write(JSON.stringify(message));
    const inTurn = (step: () => void | Promise<void>): void => void (turn = turn.then(() => stop && step()).catch(end));

    async function checkThenSend(message?: LiveMessage): Promise<void> {
      const current = await resumeSession(gate, claim);
      if (!current) {
        send({ signedOut: true });
        return end();
      }
      const news = accessOf(current) === accessOf(actor) ? message : ({ resync: true } as const);
      actor = current;
      if (news) send(news);
    }

    const unsubscribe = gate.events.subscribe((event) => {
      const { topic } = event;
      if (topic === "shutdown") end();
      else if (topic === "access") inTurn(checkThenSend);
      else if (topic === "configuration") inTurn(() => send({ change: true }));
      else if (topic === "run") inTurn(() => send({ run: event.id }));
      else if (topic === "resync") inTurn(() => checkThenSend({ resync: true }));
      else if (topic === "alarm" || topic === "change" || topic === "freeze") inTurn(() => send({ [topic]: true }));
    });
    const unwatch = watchQueue(gate, (serialize) =>
      inTurn(() => {
        if (!serialize) return end();
        const json = serialize(actor);
        if (json) write(json);
      }),
    );
    const heartbeat = setInterval(() => inTurn(() => checkThenSend({})), HEARTBEAT_MS);
    stop = () => {
      unsubscribe();
      unwatch();
      clearInterval(heartbeat);
    };
    inTurn(() => checkThenSend({ resync: true }));
  }

  return new ReadableStream({ start, cancel: release });
}
