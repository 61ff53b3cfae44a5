import { ask, expect, signIn, test } from "./fixtures";
import { startSite } from "./site";
import * as found from "./surface-found";
import { ACTIONS, ANYONE, PAGES, ROUTES, SIGNED_IN } from "./surface-table";

const NO_SESSION = "Your session has ended";
const NO_ROLE = "This needs the role";

/** A site of its own, because the calls are real. `callers` holds the headers of each. */
let site, approvalId;
const callers = { nobody: {} };

test.beforeAll(async ({ browser }) => {
  test.setTimeout(180_000);
  site = await startSite();
  const agent = await site.addAgent();
  approvalId = (await ask(agent)).id;
  callers.agent = { authorization: `Bearer ${agent.apiKey}` };
  for (const role of SIGNED_IN) {
    const page = await browser.newPage();
    await signIn(page, site.url, await site.addUser([role]));
    const cookies = await page.context().cookies();
    callers[role] = { cookie: cookies.map(({ name, value }) => `${name}=${value}`).join("; ") };
    await page.close();
  }
});
test.afterAll(() => site.stop());

function send(method, pattern, headers, body = undefined) {
  const path = pattern.replace(/\[id]|{id}/, approvalId).replace(/\[\w+]/g, "1");
  return fetch(site.url + path, { method, headers, body, redirect: "manual" });
}

function callRoute(row, headers) {
  const [method, path] = row.split(" ");
  return send(method, path, headers, method === "GET" ? undefined : "{}");
}

/** As React sends a form with no fields. */
function callAction(name, headers) {
  const { id, page } = found.actions.find((action) => action.name === name);
  const body = new FormData();
  body.set("0", '["$K1"]');
  return send("POST", page, { origin: site.url, "next-action": id, ...headers }, body);
}

/** `observe` says "let in", "no role" or "unknown", and anything else if the answer is none of them. */
async function expectTable(table, observe) {
  for (const [row, allowed] of Object.entries(table)) {
    const [seen, expected] = [{}, {}];
    for (const caller of ANYONE) {
      const isKnown = SIGNED_IN.includes(caller) && !/ \/(api\/|metrics)/.test(row);
      expected[caller] = allowed.includes(caller) ? "let in" : isKnown ? "no role" : "unknown";
      seen[caller] = await observe(row, callers[caller]);
    }
    expect.soft(seen, row).toEqual(expected);
  }
}

test("the table has one row for each page, route and action that is served, and no others", async () => {
  const routes = [...found.frontRoutes];
  for (const path of found.consoleRoutes) {
    const allowed = (await send("OPTIONS", path, {})).headers.get("allow") ?? "GET";
    const methods = allowed.split(", ").filter((method) => !["HEAD", "OPTIONS"].includes(method));
    routes.push(...methods.map((method) => `${method} ${path}`));
  }
  expect.soft(Object.keys(PAGES).sort()).toEqual(found.pages.toSorted());
  expect.soft(Object.keys(ROUTES).sort()).toEqual(routes.sort());
  expect.soft(Object.keys(ACTIONS).sort()).toEqual(found.actions.map(({ name }) => name).sort());
});

test("each page lets in whom it should, under a strict policy and never in a frame", async () => {
  test.slow();
  const nonces = [];
  await expectTable(PAGES, async (path, headers) => {
    const response = await send("GET", path, headers);
    const policy = response.headers.get("content-security-policy");
    const [, nonce] = /script-src 'self' 'nonce-([^']+)' 'strict-dynamic' 'wasm-unsafe-eval';/.exec(policy);
    nonces.push(nonce);
    for (const part of ["default-src 'self'", "frame-ancestors 'none'", "base-uri 'none'", "form-action 'self'"]) {
      expect(policy, path).toContain(part);
    }
    expect(response.headers.get("x-frame-options"), path).toBe("DENY");
    const html = await response.text();
    expect(html.match(/<script\b[^>]*>/g)?.filter((tag) => !tag.includes(`nonce="${nonce}"`)) ?? [], path).toEqual([]);
    const isSentAway = response.headers.get("location")?.startsWith("/login");
    if (isSentAway || response.status === 403) expect(html, path).not.toContain("203.0.113.9");
    if (isSentAway) return "unknown";
    return { 200: "let in", 307: "let in", 404: "let in", 403: "no role" }[response.status] ?? response.status;
  });
  expect(new Set(nonces).size).toBe(nonces.length);
});

test("each route lets in whom it should", async () => {
  test.slow();
  await expectTable(ROUTES, async (row, headers) => {
    const { status, body } = await callRoute(row, headers);
    await body?.cancel();
    return { 401: "unknown", 403: "no role", 405: "no such method" }[status] ?? "let in";
  });
});

test("nothing that takes a session's cookie can be posted to from another site", async () => {
  const posts = Object.keys(ROUTES).filter((row) => !row.startsWith("GET") && !row.includes(" /api/v1/"));
  const calls = [
    ...posts.map((row) => [row, ROUTES[row], callRoute]),
    ...Object.entries(ACTIONS).map(([name, allowed]) => [name, allowed, callAction]),
  ];
  for (const [row, [caller], call] of calls) {
    for (const from of [{ origin: "https://other.test" }, { origin: "null" }, { "sec-fetch-site": "same-site" }]) {
      const response = await call(row, { ...callers[caller], ...from });
      expect
        .soft([response.status, await response.text()], row)
        .toEqual([403, expect.stringContaining("another site")]);
    }
  }
});

test("each action lets in whom it should", async () => {
  test.slow();
  await expectTable(ACTIONS, async (name, headers) => {
    const response = await callAction(name, headers);
    const answer = await response.text();
    if (response.headers.has("x-action-redirect")) return "let in";
    const [result] = /{"ok":(true|false,"code":"\w+","message":"[^"]*)/.exec(answer) ?? [];
    if (!result) return `no result, status ${response.status}`;
    return result.includes(NO_SESSION) ? "unknown" : result.includes(NO_ROLE) ? "no role" : "let in";
  });
});
