/** An agent's view of the HTTP API. Each call resolves to `{ status, headers, body }`. */
export function agentClient(url, apiKey) {
  async function call(method, path, body = undefined, headers = {}) {
    const isRaw = body === undefined || typeof body === "string" || body instanceof Uint8Array;
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${apiKey}`, "content-type": "application/json", ...headers },
      body: isRaw ? body : JSON.stringify(body),
    });
    return { status: response.status, headers: response.headers, body: await response.json() };
  }
  return {
    apiKey,
    call,
    decide: (body, headers) => call("POST", "/decisions", body, headers),
    approval: (id, wait = 0) => call("GET", `/approvals/${id}?wait=${wait}`),
    consume: (id, body) => call("POST", `/approvals/${id}/consume`, body),
    cancel: (id) => call("POST", `/approvals/${id}/cancel`),
    outcome: (decisionId, body) => call("POST", `/decisions/${decisionId}/outcome`, body),
  };
}
