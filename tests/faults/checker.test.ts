import { expect, test } from "vitest";
import { onPostgres } from "../support/storage";
import { audit, brokenPromises } from "./support/checker";
import { install } from "./support/site";
import { startWorkload, until } from "./support/workload";

test("the checker notices each broken promise", async (context) => {
  const site = await install(context);
  await site.serve();
  const { heard, stop } = startWorkload(context, site);
  await until(() => heard.some(({ kind, status }) => kind === "outcome" && status === 200));
  await stop();

  const edit = "SET session_replication_role = replica; DELETE FROM consumptions";
  await onPostgres(site.storage.env.DATABASE_URL, edit);
  const { broken, entries } = await audit(site, heard);
  expect(Object.keys(broken)).toEqual(["the whole-log check fails"]);

  const found = (...evidence) => Object.keys(brokenPromises(...evidence));
  const without = (lost) =>
    found(
      heard,
      entries.map((entry) => (entry.type === lost ? {} : entry)),
    );
  const twice = (repeated) => found(heard, [...entries, entries.find(({ type }) => type === repeated)]);
  const grant = heard.find(({ kind, status }) => kind === "consume" && status === 200);
  expect(without("decision")).toContain("answered decisions that the log lacks");
  expect(without("vote")).toEqual(["acknowledged votes that the log lacks", "consumptions without the votes"]);
  expect(without("approval_consumed")).toEqual(["grants with no record"]);
  expect(without("outcome")).toEqual(["acknowledged outcomes that the log lacks"]);
  expect(twice("decision")).toEqual(["requests decided twice"]);
  expect(twice("approval_consumed")).toEqual(["approvals logged as consumed twice"]);
  expect(found([...heard, grant], entries)).toEqual(["approvals granted twice"]);
  expect(found([{ status: 500, body: { code: "internal_error" } }], entries)).toEqual(["unexpected refusals"]);
});
