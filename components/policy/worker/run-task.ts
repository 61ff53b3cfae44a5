import type { TaskInput, TaskName, TaskOutput } from "./tasks";

export type Answer<Output> = { output?: Output; error?: string };

const waiting = new Map<number, (answer: Answer<never>) => void>();
let worker: Worker | undefined;
let lastId = 0;

function startWorker(): Worker {
  const started = new Worker(new URL("./policy.worker.ts", import.meta.url));
  started.onmessage = ({ data: { id, ...answer } }: MessageEvent<{ id: number } & Answer<never>>) => {
    waiting.get(id)?.(answer);
    waiting.delete(id);
  };
  started.onerror = () => {
    started.terminate();
    worker = undefined;
    for (const answer of waiting.values())
      answer({ error: "The browser could not load or run the policy's analysis." });
    waiting.clear();
  };
  return started;
}

export function runTask<Name extends TaskName>(name: Name, input: TaskInput<Name>): Promise<Answer<TaskOutput<Name>>> {
  return new Promise((resolve) => {
    waiting.set(++lastId, resolve);
    (worker ??= startWorker()).postMessage({ id: lastId, name, input });
  });
}
