// Input that a parser lets through must also suit the database, so these go all the way to it.
import * as fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { filterOfQuery, queryOfFilter } from "@/lib/contracts/filter-query";
import { OPERATOR } from "@/lib/server/services/actor";
import { listQueue } from "@/lib/server/services/approvals/list-queue";
import { listEntries } from "@/lib/server/services/audit/list-entries";
import { readFeed } from "@/lib/server/services/feed/read-feed";
import { addFeedToken } from "@/lib/server/services/feed/tokens";
import { tellStory } from "../../support/evidence";
import { startInstance } from "../../support/instance";
import { fuzz, madeOf, mutatedJson, mutatedText } from "../support/fuzz";

let instance, gate, story;
beforeAll(async () => {
  ({ gate } = instance = await startInstance());
  story = await tellStory(instance);
});
afterAll(() => instance.stop());

const digits = madeOf([..."0199"], 16);
const expectAnswerOrRefusal = (call) =>
  call.catch((error) => expect(error).toMatchObject({ name: "Problem", status: expect.toSatisfy((it) => it < 500) }));

test("the agent API answers any body without a fault of its own", () => {
  const context = { purpose: "p" };
  const correlation = { correlation_id: "c", trace_id: "a".repeat(32) };
  const ban = { capability: "fw.ban", args: { ip: "x" } };
  const bodies = {
    "/decisions": [
      { capability: "fw.list", context, correlation, grant: true },
      { ...ban, rationale: "r", on_behalf_of: "a@example.com" },
    ],
    "/offers": [{ namespace: "n", tools: [{ name: "t", description: "d", schema: { type: "object" } }] }],
    [`/approvals/${story.used.approval.id}/consume`]: [ban],
    [`/decisions/${story.allowed.record.decision_id}/outcome`]: [{ status: "failed" }],
  };
  const calls = Object.entries(bodies).flatMap(([path, samples]) => {
    const texts = samples.map((sample) => JSON.stringify(sample));
    const changed = fc.oneof(mutatedJson(samples).map(JSON.stringify), mutatedText(texts, ["\\u0000", "\\ud800"]));
    return fc.tuple(fc.constant(path), changed);
  });
  return fuzz(200, fc.oneof(...calls), async ([path, body]) => {
    expect((await story.agent.call("POST", path, body)).status).toBeLessThan(500);
  });
});

test("a log filter that is read without errors can be written back and searched with", () => {
  const years = fc.constantFrom("0000", "0001", "1969", "2027", "9999");
  const days = fc.constantFrom("-01-01", "-02-29", "-12-31");
  const times = fc.constantFrom(
    "",
    "T00:00",
    "T23:59:59.9999999",
    "T23:59:59-23:59",
    "T00:00:00%2B23:59",
    "T23:59:60Z",
  );
  const periods = fc.tuple(fc.constantFrom("from=", "to="), years, days, times).map((parts) => parts.join(""));
  const samples = [
    "agent=guard&type=vote&outcome=allow",
    "person=ana@example.com&rule=bans",
    `decision=${story.used.approval.id}`,
  ];
  return fuzz(
    150,
    fc.tuple(fc.oneof(periods, mutatedText(samples, ["%00"])), fc.option(digits, { nil: undefined, freq: 2 })),
    async ([query, before]) => {
      const { filter, errors } = filterOfQuery(new URLSearchParams(query));
      if (Object.keys(errors).length > 0) return;
      expect(filterOfQuery(queryOfFilter(filter))).toEqual({ filter, errors });
      await expectAnswerOrRefusal(listEntries(gate, OPERATOR, { filter, before }));
    },
  );
});

test("the queue takes or refuses any cursor and filter", () => {
  const filter = fc.record(
    {
      state: fc.constantFrom("pending", "all"),
      after: fc.tuple(digits, digits).map((parts) => parts.join("_")),
      agent: mutatedText(["guard"]),
    },
    { requiredKeys: [] },
  );
  return fuzz(100, filter, (input) => expectAnswerOrRefusal(listQueue(gate, story.reviewer, input)));
});

test("the feed takes or refuses any cursor", async () => {
  const { token } = await addFeedToken(gate, OPERATOR, { name: "reader" });
  const { cursor } = await readFeed(gate, token, { limit: "3" });
  await fuzz(
    100,
    fc.record({ cursor: fc.oneof(digits, mutatedText([cursor])), limit: madeOf([..."12.e-"], 2) }),
    (query) => expectAnswerOrRefusal(readFeed(gate, token, query)),
  );
});
