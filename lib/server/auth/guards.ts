// Every page, server action and route handler starts with one of these. Each checks the session's row afresh.
import { headers } from "next/headers";
import { forbidden, redirect, unstable_rethrow as rethrowNavigation } from "next/navigation";
import { cache } from "react";
import type { Action } from "@/lib/contracts/action";
import { Problem } from "@/lib/contracts/problem";
import { may, type Permission } from "@/lib/contracts/roles";
import { asProblem } from "../failure";
import type { Gate } from "../gate";
import { PROBLEM_TYPE, problemDocument } from "../http/respond";
import { currentGate } from "../runtime";
import { authorize, isAllowed, type UserActor } from "../services/actor";
import { resumeSession, type SessionClaim } from "../services/sessions/session";
import { readActionBody } from "./action-body";
import { WANTED_PATH_HEADER } from "./browser-policy";
import { readClaim } from "./next-auth";
import { signInPath } from "./return-path";

export interface Visit {
  gate: Gate;
  actor: UserActor;
  claim: SessionClaim;
}

/** The gate, for the few pages that need no session. It waits for a request, so that no build tries to render them. */
export async function gateForRequest(): Promise<Gate> {
  await headers();
  return currentGate();
}

/** Undefined for someone who is not signed in. A layout and its page share one look-up. */
export const currentVisit = cache(async (): Promise<Visit | undefined> => {
  const gate = await gateForRequest();
  const claim = await readClaim();
  const actor = claim && (await resumeSession(gate, claim));
  if (!actor) return undefined;
  if (may(actor.roles, "approvals.vote")) return { gate, actor, claim };
  const isOwner = (await gate.db.agent.count({ where: { owner: actor.email } })) > 0;
  return { gate, actor: { ...actor, isOwner }, claim };
});

/** Sends a stranger to sign in, and shows the forbidden page to someone without the role. */
export async function requirePage(permission: Permission): Promise<Visit> {
  const visit = await currentVisit();
  if (!visit) redirect(signInPath((await headers()).get(WANTED_PATH_HEADER)));
  if (!isAllowed(visit.actor, permission)) forbidden();
  return visit;
}

async function admit(permission: Permission): Promise<Visit> {
  const visit = await currentVisit();
  if (!visit) throw new Problem("unauthorized", "Your session has ended. Sign in again to continue.");
  authorize(visit.actor, permission);
  return visit;
}

/** A server action that anyone may call. What it throws becomes a failure that the page can show. */
export function publicAction<Input, Value>(handle: (input: Input) => Promise<Value>): Action<Input, Value> {
  return async (input) => {
    try {
      return { ok: true, value: await handle(input) };
    } catch (error) {
      rethrowNavigation(error);
      const { code, message, details } = asProblem(error);
      return { ok: false, code, message, details };
    }
  };
}

export function guardAction<Input, Value>(
  permission: Permission,
  handle: (visit: Visit, input: Input) => Promise<Value>,
): Action<Input, Value> {
  return publicAction(async (input: Input) => handle(await admit(permission), input));
}

function createProblemResponse(error: unknown): Response {
  rethrowNavigation(error);
  const problem = asProblem(error);
  return new Response(problemDocument(problem), { status: problem.status, headers: { "Content-Type": PROBLEM_TYPE } });
}

/** Refusals are problem documents, as in the agent API. */
export function guardRoute<Context>(
  permission: Permission,
  handle: (visit: Visit, request: Request, context: Context) => Promise<Response>,
): (request: Request, context: Context) => Promise<Response> {
  return async (request, context) => {
    try {
      return await handle(await admit(permission), request, context);
    } catch (error) {
      return createProblemResponse(error);
    }
  };
}

/**
 * `guardAction` as a POST handler, for `useRouteAction`. `applyBrowserPolicy` has already refused other origins.
 * `onRefused` is called for someone who once signed in, but whose session or role no longer allows the call.
 */
export function guardActionRoute<Input, Value>(
  permission: Permission,
  handle: (visit: Visit, input: Input) => Promise<Value>,
  onRefused?: (gate: Gate, claim: SessionClaim, input: unknown, code: Problem["code"]) => Promise<void>,
): (request: Request) => Promise<Response> {
  return async (request) => {
    try {
      const visit = await admit(permission);
      const action = publicAction(async () => handle(visit, (await readActionBody(request)) as Input));
      return Response.json(await action(undefined));
    } catch (error) {
      const problem = asProblem(error);
      const claim = onRefused && (await readClaim());
      // The caller gets `problem` even if `onRefused` fails.
      if (claim) {
        await readActionBody(request)
          .then((input) => onRefused(currentGate(), claim, input, problem.code))
          .catch(asProblem);
      }
      return createProblemResponse(problem);
    }
  };
}
