// Addresses are only classified here. Nothing is resolved or connected to.
import { expect, test } from "vitest";
import { hostOf, isRefusedAddress, normalHost } from "./address";

test.each([
  ...["169.254.0.0", "169.254.169.254", "169.254.255.255", "169.254.169.254."],
  ...["2852039166", "0xa9fea9fe", "0xA9.0xFE.0xA9.0xFE", "0251.0376.0251.0376", "169.254.43518", "169.16689662"],
  ...["%31%36%39.254.169.254", "１６９．２５４．１６９．２５４", "169。254。169。254"],
  ...["[fe80::1]", "[FEBF:0:0:0:0:0:0:1]", "[::ffff:169.254.169.254]", "[::ffff:a9fe:a9fe]", "[::169.254.169.254]"],
  ...["[::ffff:0:a9fe:a9fe]", "[64:ff9b::a9fe:a9fe]", "[64:ff9b:1::a9fe:a9fe]", "[2002:a9fe:a9fe::1]"],
  ...["[fd00:ec2::254]", "100.100.100.200", "0.0.0.0", "0", "[::]", "224.0.0.251", "[ff02::1]", "255.255.255.255"],
])("%s is refused, in a URL and as a mail host", (spelling) => {
  const host = hostOf(`https://hooks.example.com@${spelling}:8443/path`);
  expect(host).toMatch(/^(\d+\.\d+\.\d+\.\d+|[\da-f:]+)$/);
  expect(isRefusedAddress(host)).toBe(true);
  expect(normalHost(spelling)).toBe(host);
  expect(normalHost(spelling.replace(/^\[|\]$/g, ""))).toBe(host);
});

test.each(["fe80::1%eth0", "fe80::1%br-lan.2", "::ffff:169.254.0.1", "", "nonsense"])(
  "resolved %j is refused",
  (text) => expect(isRefusedAddress(text)).toBe(true),
);

test.each([
  ...["127.0.0.1", "::1", "10.0.0.1", "192.168.1.1", "169.253.255.255", "169.255.0.0", "203.0.113.9"],
  ...["2001:db8::a9fe:a9fe", "fd12::1", "::ffff:10.0.0.1", "64:ff9b::cb00:7109"],
])("%s is allowed", (address) => expect(isRefusedAddress(address)).toBe(false));

test("a mail host is a host and nothing more", () => {
  expect(normalHost("SMTP.Example.com")).toBe("smtp.example.com");
  const faulty = ["", "a b", "example.com:587", "[::1]:25", "smtp://example.com", "me@example.com", "fe80::1%eth0"];
  expect(faulty.filter((typed) => normalHost(typed) !== undefined)).toEqual([]);
});
