/** Runs an action and reports how it ended, whether it returns or throws. */
export async function runAndReport<Result>(
  action: () => Result | Promise<Result>,
  report: (status: "succeeded" | "failed") => Promise<void>,
  hasFailed: (result: Result) => boolean = () => false,
): Promise<Result> {
  let status: "succeeded" | "failed" = "failed";
  try {
    const result = await action();
    if (!hasFailed(result)) status = "succeeded";
    return result;
  } finally {
    await report(status);
  }
}
