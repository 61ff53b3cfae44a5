import type { ActionFailure } from "@/lib/contracts/action";

/** Reads what `eventLines` writes. A refusal, before or during the work, comes as the last item. */
export async function* readEvents<Event>(response: Response): AsyncGenerator<Event | ActionFailure> {
  if (!response.ok) {
    const { code, detail } = (await response.json()) as { code: ActionFailure["code"]; detail: string };
    return yield { ok: false, code, message: detail, details: [] };
  }
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  let partial = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (partial + read.value).split("\n");
    partial = lines.pop()!;
    for (const line of lines) yield JSON.parse(line) as Event | ActionFailure;
  }
}
