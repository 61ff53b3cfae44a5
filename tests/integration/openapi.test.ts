import { Validator } from "@seriousme/openapi-schema-validator";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { beforeAll, expect, it } from "vitest";
import { OPERATIONS, SCHEMAS } from "@/lib/contracts/openapi/operations";
import { AGENT_ROUTES } from "@/lib/server/http/agent-routes";
import { agentClient } from "../support/agent";
import { useGate } from "../support/sdk";

const gate = useGate();
const ajv = addFormats(new Ajv2020({ strict: false }));
const BAN = { capability: "fw.ban", args: { ip: "203.0.113.9" } };
let document;

beforeAll(async () => {
  document = await (await fetch(`${gate.instance.url}/openapi.json`)).json();
});

function faultsIn(value, { schema }) {
  return ajv.validate({ ...schema, components: document.components }, value) ? [] : ajv.errors;
}

/** Makes a real request, and holds it and its answer to what the document says of that operation. */
async function call(operationId, status, { id = "", body = undefined, query = "", headers = {}, agent = gate.agent }) {
  const { method, path, response: name } = OPERATIONS.find((operation) => operation.id === operationId);
  const { requestBody, responses } = document.paths[path][method.toLowerCase()];
  const answer = await agent.call(method, path.replace("/api/v1", "").replace("{id}", id) + query, body, headers);
  expect(answer.status).toBe(status);
  expect(faultsIn(answer.body, responses[status].content[answer.headers.get("content-type")])).toEqual([]);
  // Parsing drops what the schema does not name, so this finds an undocumented field.
  expect(SCHEMAS[status === 200 ? name : "Problem"].parse(answer.body)).toEqual(answer.body);
  if (typeof body === "object") {
    expect(faultsIn(body, requestBody.content["application/json"]).length > 0).toBe(status === 400);
  }
  return answer.body;
}

it("is valid OpenAPI 3.1, served without a key", async () => {
  const validator = new Validator();
  expect(await validator.validate(structuredClone(document))).toEqual({ valid: true });
  expect(validator.version).toBe("3.1");
  expect(document.servers).toEqual([{ url: gate.instance.url }]);
});

it("has every route of the agent API and no other", () => {
  const described = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  expect(described.sort()).toEqual(AGENT_ROUTES.map(({ method, path }) => `${method} ${path}`).sort());
});

it("describes decisions and their outcomes", async () => {
  const body = {
    capability: "fw.list",
    rationale: "To look.",
    on_behalf_of: "user@example.com",
    context: { environment: "test" },
    correlation: { trace_id: "a".repeat(32) },
    grant: true,
  };
  const id = (await call("decide", 200, { body })).record.decision_id;
  await call("decide", 200, { body: { capability: "fw.reload" } });
  const blocked = await call("decide", 200, { body: { capability: "fw.unknown" } });
  await call("reportOutcome", 200, { id, body: { status: "succeeded", result_digest: blocked.record_digest } });
  await call("reportOutcome", 409, { id, body: { status: "failed" } });
  await call("reportOutcome", 409, { id: blocked.record.decision_id, body: { status: "failed" } });
});

it("describes offers", async () => {
  const tools = [{ name: "read", description: "Reads.", schema: { type: "object" } }];
  await call("offerTools", 200, { body: { namespace: "notes", tools } });
  await call("offerTools", 400, { body: { namespace: "no.tes", tools } });
});

it("describes an approval's life", async () => {
  const { approval } = await call("decide", 200, { body: BAN });
  const { id } = approval;
  await call("consumeApproval", 409, { id, body: BAN });
  await gate.approve(approval);
  expect((await call("getApproval", 200, { id, query: "?wait=1" })).reviews).toHaveLength(1);
  await call("consumeApproval", 409, { id, body: { capability: "fw.ban" } });
  await call("consumeApproval", 200, { id, body: BAN });
  await call("cancelApproval", 409, { id });
  await call("cancelApproval", 200, { id: (await call("decide", 200, { body: BAN })).approval.id });
});

it("describes the gated loop's refusals", async () => {
  await call("executeRun", 400, { body: {} });
  await call("executeRun", 409, { body: { request: "List the rules." } });
  for (const operation of ["resumeRun", "rejectRun"]) await call(operation, 404, { id: "apr_0" });
});

it("describes refusals", async () => {
  for (const body of ["{", {}, { ...BAN, args: [] }, { ...BAN, extra: 1 }, { capability: "two words" }]) {
    await call("decide", 400, { body });
  }
  await call("decide", 401, { body: BAN, agent: agentClient(gate.instance.url, "cs_wrong") });
  await call("decide", 413, { body: " ".repeat(5e6) });
  const headers = { "idempotency-key": "once" };
  await call("decide", 200, { body: BAN, headers });
  await call("decide", 422, { body: { capability: "fw.list" }, headers });
  await call("getApproval", 404, { id: "apr_0" });
});
