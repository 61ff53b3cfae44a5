/** Fetches one of the console's own routes. A refusal becomes an error with the server's words. */
export async function fetchOwn(path: string): Promise<Response> {
  const response = await fetch(path).catch(() => {
    throw new Error("The server did not answer.");
  });
  if (response.ok) return response;
  const { detail } = (await response.json().catch(() => ({}))) as { detail?: string };
  throw new Error(detail ?? `The server answered with status ${response.status}.`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
