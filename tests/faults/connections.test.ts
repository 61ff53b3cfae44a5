import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { expectSurvived } from "./support/checker";
import { startRelay } from "./support/relay";
import { dice, REPEATS } from "./support/settings";
import { install, REVIEWERS } from "./support/site";
import { startWorkload, until } from "./support/workload";

const COMMITS = ['"decision":"allow"', '"decision":"require_approval"', '"vote"', '"approval_consumed"', '"outcome"'];

test("connections are cut before each kind of commit, and between it and its answer", async (context) => {
  const { below } = dice("cuts");
  const site = await install(context);
  const relay = await startRelay(context, site);
  await site.serve(relay);
  const workload = startWorkload(context, site, { pauseMs: 20 });
  for (const about of Array(REPEATS).fill(COMMITS).flat()) {
    for (const when of ["before", "after"]) {
      await sleep(below(100));
      await Promise.all([relay.cutAtCommit(about, when), workload.refused()]);
    }
  }
  const entries = await expectSurvived(site, workload);
  // The cuts did land after a commit: some approvals are used up although nobody was told to go ahead.
  const grants = workload.heard.filter(({ kind, status }) => kind === "consume" && status === 200);
  expect(entries.filter(({ type }) => type === "approval_consumed").length).toBeGreaterThan(grants.length);
});

test("an instance that has lost its LISTEN connection misses no vote", async (context) => {
  const site = await install(context);
  const relay = await startRelay(context, site);
  const [deaf, other] = await Promise.all([site.serve(relay), site.serve()]);
  const workload = startWorkload(context, site, { pauseMs: 100 });
  for (let count = 0; count < REPEATS; count++) {
    const { approval } = (await deaf.ask((agent) => agent.decide({ capability: "fw.ban", args: { ip: "x" } }))).body;
    let answer;
    void deaf.ask((agent) => agent.approval(approval.id, 55)).then((heard) => (answer = heard));
    await until(() => relay.listeners().length === 1);
    relay.refuseListeners(true);
    relay.listeners()[0].cut();
    await workload.served();
    expect((await other.vote(REVIEWERS[0], approval)).status).toBe(200);
    relay.refuseListeners(false);
    await until(() => answer, 15_000);
    expect(answer.body.state).toBe("approved");
  }
  await expectSurvived(site, workload);
});
