/** Shares one run of `read` among all who ask while another is under way. Each gets a run that began after it asked. */
export function coalesce<Result>(read: () => Promise<Result>): () => Promise<Result> {
  let running: Promise<Result> | undefined;
  let next: Promise<Result> | undefined;
  const start = (): Promise<Result> => {
    next = undefined;
    return (running = read().finally(() => (running = undefined)));
  };
  return () => next ?? (running ? (next = running.then(start, start)) : start());
}
