// First, because the schemas below are built as they load.
import "@/instrumentation-client";
import { TASKS, type TaskName } from "./tasks";

self.onmessage = async ({ data: { id, name, input } }: MessageEvent<{ id: number; name: TaskName; input: never }>) => {
  try {
    self.postMessage({ id, output: await TASKS[name](input) });
  } catch (error) {
    self.postMessage({ id, error: (error as Error).message });
  }
};
