import { expect, it } from "vitest";
import { apiKeyOf, serverUrl } from "./settings";

it("takes settings as people paste them", () => {
  expect(serverUrl(" https://Gate.example.com/\r")).toBe("https://gate.example.com");
  expect(apiKeyOf("cs_a_B-1\r\n")).toBe("cs_a_B-1");
});

it.each(["", "localhost:3000", "gate.example.com"])("names the setting for the address %j", (url) => {
  expect(() => serverUrl(url)).toThrow(/COUNTERSIGN_URL/);
});

it.each(["", '"cs_secret"', "Bearer cs_secret"])("names the setting, but not the key, for %j", (key) => {
  expect(() => apiKeyOf(key)).toThrow(/^(?!.*secret).*COUNTERSIGN_API_KEY/);
});
