export const METRICS_ENV = { COUNTERSIGN_METRICS_TOKEN: "a-token-for-the-metrics-tests" };

/** Each series by its name and labels as written, without the product's prefix. */
export async function scrape(url) {
  const headers = { authorization: `Bearer ${METRICS_ENV.COUNTERSIGN_METRICS_TOKEN}` };
  const text = await (await fetch(`${url}/metrics`, { headers })).text();
  const series = text.matchAll(/^(?:countersign_)?([^#\n].*) (\S+)$/gm);
  return Object.fromEntries([...series].map(([, name, value]) => [name, Number(value)]));
}
