import { afterAll, beforeAll, expect, test } from "vitest";
import { OPERATOR } from "@/lib/server/services/actor";
import { setSecondAdminRule } from "@/lib/server/services/changes/set-rule";
import { changeAccess, setDisabled } from "@/lib/server/services/people/change-user";
import { listPeople } from "@/lib/server/services/people/list-people";
import { endSessions } from "@/lib/server/services/sessions/end-sessions";
import { resumeSession } from "@/lib/server/services/sessions/session";
import { signIn } from "@/lib/server/services/sessions/sign-in";
import { startInstance } from "../support/instance";
import { PASSWORD } from "../support/samples";

let instance;
beforeAll(async () => void (instance = await startInstance()));
afterAll(() => instance.stop());

const attempt = (email, password = PASSWORD, clientAddress = "203.0.113.1") =>
  signIn(instance.gate, { email, password, clientAddress, userAgent: "test" });
const codeOf = (promise) =>
  promise.then(
    () => "ok",
    ({ code }) => code,
  );

test("parallel guesses cannot outrun the limit, which lapses with its window", async () => {
  const { email } = await instance.addUser("guessed@example.com");
  const codes = await Promise.all(
    Array.from({ length: 25 }, (_, n) => codeOf(attempt(email, "wrong", `198.51.100.${n}`))),
  );
  expect(codes.filter((code) => code === "unauthorized")).toHaveLength(10);
  expect(codes.filter((code) => code === "throttled")).toHaveLength(15);
  const logged = (await instance.entries()).filter(
    (entry) => entry.type === "sign_in_refused" && entry.email === email,
  );
  expect(logged.map(({ code }) => code).sort()).toEqual(["throttled", ...Array(10).fill("wrong_password")]);
  expect(await codeOf(attempt(email))).toBe("throttled");
  await instance.tamper("UPDATE sign_in_throttles SET resets_at = now()");
  expect(await codeOf(attempt(email))).toBe("ok");
});

test("a stranger's guesses lock nobody out of an address or a browser that they have used", async () => {
  const { email } = await instance.addUser("besieged@example.com");
  const from = (clientAddress, password, mark = undefined) =>
    codeOf(signIn(instance.gate, { email, password, clientAddress, mark, userAgent: "test" }));
  const { mark } = await attempt(email, PASSWORD, "192.0.2.1");
  for (let n = 0; n < 11; n++) await from("192.0.2.66", "wrong");
  expect(await from("192.0.2.1", PASSWORD)).toBe("ok");
  expect(await from("192.0.2.66", PASSWORD, `0${mark}`)).toBe("throttled");

  // A neighbour who shares the address uses up its count, but not the browser's.
  for (let n = 0; n < 10; n++) await from("192.0.2.1", "wrong");
  expect([await from("192.0.2.1", PASSWORD), await from("192.0.2.1", PASSWORD, mark)]).toEqual(["throttled", "ok"]);
});

test("an address that keeps failing is refused for every account, and others are not", async () => {
  const { email } = await instance.addUser("bystander@example.com");
  for (let n = 0; n < 100; n++) await codeOf(attempt("unknown@example.com", "wrong", `2001:db8::${n}`));
  expect(await codeOf(attempt(email, PASSWORD, "2001:db8::ffff"))).toBe("throttled");
  expect(await codeOf(attempt(email))).toBe("ok");
  expect(JSON.stringify(await instance.entries())).not.toContain("unknown@example.com");
});

test("a session ends with its time, and enabling an account revives none", async () => {
  const person = await instance.addUser("passing@example.com");
  const [expiring, suspended] = [await attempt(person.email), await attempt(person.email)];
  await instance.tamper(
    "UPDATE sessions SET expires_at = now() - interval '1 second' WHERE id = $1",
    expiring.sessionId,
  );
  expect(await resumeSession(instance.gate, expiring)).toBeUndefined();
  expect(await resumeSession(instance.gate, suspended)).toEqual(person);
  for (const disabled of [true, false]) await setDisabled(instance.gate, OPERATOR, { email: person.email, disabled });
  expect(await resumeSession(instance.gate, suspended)).toBeUndefined();
});

test("only an admin manages other people and their sessions", async () => {
  const { gate } = instance;
  const [one, other] = [await instance.addUser("one@example.com"), await instance.addUser("other@example.com")];
  const claim = await attempt(other.email);
  expect(await codeOf(endSessions(gate, one, claim))).toBe("forbidden");
  expect(await codeOf(changeAccess(gate, one, { email: one.email, roles: ["admin"] }))).toBe("forbidden");
  expect(await codeOf(setDisabled(gate, one, { email: other.email, disabled: true }))).toBe("forbidden");
  expect(await codeOf(listPeople(gate, one))).toBe("forbidden");
  await endSessions(gate, one, { email: one.email, sessionId: claim.sessionId });
  expect(await resumeSession(gate, claim)).toEqual(other);
});

test("two admins who remove each other at once leave one, and an admin made by SQL does not count", async () => {
  const { gate } = instance;
  await setSecondAdminRule(gate, OPERATOR, { required: false });
  const [one, other] = [
    await instance.addUser("a@example.com", ["admin"]),
    await instance.addUser("b@example.com", ["admin"]),
  ];
  const { email } = await instance.addUser("forged@example.com");
  await instance.tamper("UPDATE users SET roles = '{admin}' WHERE email = $1", email);
  const codes = await Promise.all([
    codeOf(changeAccess(gate, one, { email: other.email, roles: ["reviewer"] })),
    codeOf(setDisabled(gate, other, { email: one.email, disabled: true })),
  ]);
  expect(codes.sort()).toEqual(["forbidden", "ok"]);
  expect(await listPeople(gate, OPERATOR)).toContainEqual(expect.objectContaining({ email, status: "tampered" }));
  expect(await codeOf(attempt(email))).toBe("unauthorized");
});
