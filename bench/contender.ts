import type { BenchRequest } from "./workload";

/** A running server that takes the workload's requests over HTTP. */
export interface Target {
  name: string;
  url: string;
  headers: Record<string, string>;
  body(request: BenchRequest): string;
}

/** One that decides them. */
export interface Contender extends Target {
  /** The outcome and the id of the rule that gave it, so that contenders can be held to the same answers. */
  verdict(answer: never): string;
}

async function ask({ name, url, headers, body, verdict }: Contender, request: BenchRequest): Promise<string> {
  const response = await fetch(url, { method: "POST", headers, body: body(request) });
  if (!response.ok) throw new Error(`${name} answered ${response.status}: ${await response.text()}`);
  return verdict((await response.json()) as never);
}

export async function requireAgreement(contenders: Contender[], requests: BenchRequest[]): Promise<void> {
  for (const request of requests) {
    const verdicts = await Promise.all(contenders.map((contender) => ask(contender, request)));
    if (new Set(verdicts).size > 1)
      throw new Error(`The answers on ${request.capability} differ: ${verdicts.join(", ")}`);
  }
}
