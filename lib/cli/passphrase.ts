import { createInterface } from "node:readline";
import { Problem } from "@/lib/contracts/problem";

/** Asks each question on the terminal, without echoing the answers. */
async function promptSecrets(questions: string[]): Promise<string[]> {
  // With `terminal` and no `output`, readline edits the line in raw mode and shows nothing.
  using terminal = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  const lines = terminal[Symbol.asyncIterator]();
  const answers: string[] = [];
  for (const question of questions) {
    process.stderr.write(question);
    const { done, value } = await lines.next();
    process.stderr.write("\n");
    if (done) throw new Problem("invalid_request", "No passphrase was entered.");
    answers.push(value);
  }
  return answers;
}

/** From COUNTERSIGN_BACKUP_PASSPHRASE or the terminal. To encrypt, a typed passphrase is asked for twice. */
export async function readPassphrase(purpose: "encrypt" | "decrypt"): Promise<string> {
  // A secret that was read from a file often ends in a line break, which nobody could type at a prompt.
  const fromEnvironment = process.env.COUNTERSIGN_BACKUP_PASSPHRASE?.replace(/[\r\n]+$/, "");
  if (fromEnvironment?.trim()) return fromEnvironment;
  if (!process.stdin.isTTY) {
    const alternative = purpose === "encrypt" ? "pass --recipient with an age public key, " : "";
    throw new Problem(
      "invalid_request",
      `A passphrase is needed to ${purpose} the backup. Set COUNTERSIGN_BACKUP_PASSPHRASE, ${alternative}or run this in a terminal.`,
    );
  }
  const answers = await promptSecrets(["Backup passphrase: ", ...(purpose === "encrypt" ? ["Repeat it: "] : [])]);
  if (!answers[0]!.trim()) throw new Problem("invalid_request", "The passphrase is empty.");
  if (new Set(answers).size > 1) throw new Problem("invalid_request", "The two passphrases differ.");
  return answers[0]!;
}
