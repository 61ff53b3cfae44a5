/** Shows progress on one line of a terminal. Logs and pipes get none. Call it with no text to clear the line. */
export function showProgress(text = ""): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}

export function showChecked({ done, total }: { done: number; total: number }): void {
  showProgress(`Checked ${done.toLocaleString("en")} of ${total.toLocaleString("en")} entries`);
}
