import { expect, test } from "vitest";
import { networkOf } from "../services/sessions/throttle";
import { clientAddress } from "./client-address";

test.each([
  ["203.0.113.9", "198.51.100.1", "203.0.113.9"],
  ["::ffff:10.0.0.2", "198.51.100.1, 203.0.113.9", "203.0.113.9"],
  ["10.0.0.2", "203.0.113.9, 10.0.0.3", "203.0.113.9"],
  ["10.0.0.2", "", "10.0.0.2"],
  ["10.0.0.2", "unknown", "10.0.0.2"],
  ["2001:db8::1", "203.0.113.9", "2001:db8::1"],
])("peer %s forwarding for %j is %s", (peer, forwardedFor, expected) => {
  expect(clientAddress(peer, forwardedFor, ["10.0.0.0/8"])).toBe(expected);
});

test("one network is one client, however its address is written", () => {
  expect(networkOf("2001:db8::1")).toBe(networkOf("2001:db8:0:0:ffff::2"));
  expect(networkOf("2001:db8::1")).not.toBe(networkOf("2001:db8:0:1::1"));
  expect(networkOf("::ffff:203.0.113.9")).toBe("203.0.113.9");
});
