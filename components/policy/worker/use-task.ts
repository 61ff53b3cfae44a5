import { useEffect, useRef, useState } from "react";
import { runTask, type Answer } from "./run-task";
import type { TaskInput, TaskName, TaskOutput } from "./tasks";

type TaskState<Name extends TaskName> = Answer<TaskOutput<Name>> & {
  /** False while the answer, if there is one, is for an earlier input. */
  isCurrent: boolean;
};

const RETRY_MS = 5000;

/**
 * Runs a task once its input, which must keep its identity, has rested for `pause` milliseconds. Inputs that are
 * overtaken while the worker is busy are never run.
 */
export function useTask<Name extends TaskName>(
  name: Name,
  input: TaskInput<Name> | undefined,
  pause = 0,
): TaskState<Name> {
  const [last, setLast] = useState<Answer<TaskOutput<Name>> & { input: TaskInput<Name> }>();
  const running = useRef<Promise<unknown>>(undefined);
  useEffect(() => {
    if (!input) return;
    let isWanted = true;
    const run = async (): Promise<void> => {
      await running.current;
      if (!isWanted) return;
      const answer = await (running.current = runTask(name, input));
      if (!isWanted) return;
      setLast({ ...answer, input });
      if (answer.error) timer = setTimeout(run, RETRY_MS);
    };
    let timer = setTimeout(run, pause);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [name, input, pause]);
  return { output: last?.output, error: last?.error, isCurrent: input !== undefined && last?.input === input };
}
