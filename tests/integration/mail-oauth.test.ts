import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { OPERATOR } from "@/lib/server/services/actor";
import { isRefusedAddress } from "@/lib/server/services/notifications/address";
import { listDestinations } from "@/lib/server/services/notifications/list-destinations";
import { testDestination } from "@/lib/server/services/notifications/manage-destination";
import { eventually, useNotifications } from "../support/notifications";

vi.mock("@/lib/server/services/notifications/address", { spy: true });

const MAILBOX = "gate@example.com";
const CLIENT_SECRET = "Ab1~c.d+e&f=g_secret";
const ACCESS_TOKEN = `eyJ.${"x".repeat(2000)}.signature`;

const desk = useNotifications();
const sendTest = async (destination) => (await testDestination(desk.gate, OPERATOR, destination)).result;
const findSummary = async ({ id }) => (await listDestinations(desk.gate, OPERATOR)).find((each) => each.id === id);

/** Answers as Entra ID's token endpoint does, except that a refusal repeats the secret. */
async function startTokenEndpoint() {
  const endpoint = { requests: [], respond: undefined };
  const server = createServer(async (request, response) => {
    const form = Object.fromEntries(new URLSearchParams(await text(request)));
    endpoint.requests.push({ method: request.method, contentType: request.headers["content-type"], form });
    if (endpoint.respond) return endpoint.respond(response);
    const isAuthenticated = form.client_secret === CLIENT_SECRET;
    const body = isAuthenticated
      ? { token_type: "Bearer", expires_in: 3599, access_token: ACCESS_TOKEN }
      : { error: "invalid_client", error_description: `Invalid secret ${form.client_secret}`, error_codes: [7000215] };
    response.writeHead(isAuthenticated ? 200 : 401, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(endpoint, { url: `http://127.0.0.1:${server.address().port}/tenant/oauth2/v2.0/token` });
}

async function addOAuthMail() {
  const endpoint = await startTokenEndpoint();
  const oauth = { tokenUrl: endpoint.url, clientId: "client-1" };
  const mail = await desk.addMail(
    { username: MAILBOX, password: "", oauth, clientSecret: CLIENT_SECRET },
    {
      authMethods: ["LOGIN", "XOAUTH2"],
      onAuth({ method, username, accessToken }, _, done) {
        const isAccepted = method === "XOAUTH2" && username === MAILBOX && accessToken === ACCESS_TOKEN;
        done(isAccepted ? null : new Error("5.7.3 Authentication unsuccessful"), { user: username });
      },
    },
  );
  return { endpoint, mail };
}

test("a request is mailed with a token from the client credentials grant", async () => {
  const { endpoint, mail } = await addOAuthMail();
  await desk.ask();
  await eventually(() => mail.mails[0]?.subject).toBe("Approval needed: fw.ban");
  expect(endpoint.requests).toEqual([
    {
      method: "POST",
      contentType: "application/x-www-form-urlencoded",
      form: {
        grant_type: "client_credentials",
        client_id: "client-1",
        client_secret: CLIENT_SECRET,
        scope: "https://outlook.office365.com/.default",
      },
    },
  ]);
  const { target, ...row } = await desk.row(mail);
  const readable = [await findSummary(mail), Object.values(row).map(String), await desk.instance.entries()];
  expect(JSON.stringify(readable) + Buffer.from(target).toString("latin1")).not.toContain(CLIENT_SECRET);
});

test("a failure names its cause and no secret", async () => {
  const { endpoint, mail } = await addOAuthMail();
  await desk.save({ ...mail.input, clientSecret: "mistyped" });
  expect(await sendTest(mail)).toBe("The token endpoint gave no access token (401, invalid_client, AADSTS7000215).");
  await desk.save({ ...mail.input, username: "other@example.com" });
  expect(await sendTest(mail)).toBe("The mail server refused the access token for this mailbox (535).");
  endpoint.respond = (response) => response.end("<html>");
  expect(await sendTest(mail)).toBe("The token endpoint gave no access token (200).");
  const other = await startTokenEndpoint();
  endpoint.respond = (response) => response.writeHead(307, { location: other.url }).end();
  expect(await sendTest(mail)).toBe("The token endpoint gave no access token (307).");
  expect([other.requests, mail.mails]).toEqual([[], []]);
});

test("a stored client secret is used only for the same mail server and OAuth client", async () => {
  const { mail } = await addOAuthMail();
  const input = { ...mail.input, clientSecret: "" };
  await desk.save({ ...input, to: ["other@example.com"] });
  expect(await sendTest(mail)).toBe("Accepted.");
  const other = await startTokenEndpoint();
  for (const [change, message] of [
    [{ oauth: { ...input.oauth, tokenUrl: other.url } }, "Enter the client secret"],
    [{ oauth: { ...input.oauth, scope: "other" } }, "Enter the client secret"],
    [{ host: "localhost" }, "Enter the client secret"],
    [{ oauth: undefined }, "Enter the password"],
    [{ username: "" }, "mailbox"],
    [{ oauth: { ...input.oauth, tokenUrl: "tenant" } }, "must be an https:// address"],
    [{ oauth: { ...input.oauth, tokenUrl: `${other.url}?client_secret=x` } }, "must hold no user name"],
  ]) {
    await expect(desk.save({ ...input, ...change })).rejects.toThrow(message);
  }
});

test("the token endpoint's address is checked when it is saved and before each request", async () => {
  const { endpoint, mail } = await addOAuthMail();
  onTestFinished(() => isRefusedAddress.mockReset());
  // The mail server's address is checked first, and the token endpoint's second.
  const refuseSecondAddress = () => isRefusedAddress.mockReturnValueOnce(false).mockReturnValueOnce(true);
  refuseSecondAddress();
  await expect(desk.save(mail.input)).rejects.toThrow("reserved address");
  refuseSecondAddress();
  expect(await sendTest(mail)).toMatch(/^The token endpoint was not reached\..*reserved address/);
  expect([endpoint.requests, mail.connections]).toEqual([[], 0]);
});

test("a stale edit of a destination saves nothing", async () => {
  const hook = await desk.addWebhook();
  const { revision } = await findSummary(hook);
  await desk.save({ ...hook.input, groups: ["network"], revision });
  await expect(desk.save({ ...hook.input, quietSeconds: 5, revision })).rejects.toMatchObject({ code: "conflict" });
  expect(await findSummary(hook)).toMatchObject({ groups: ["network"], quietSeconds: 30 });
});
