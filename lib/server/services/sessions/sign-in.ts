import { email as emailAddress } from "@/lib/contracts/identifiers";
import { Problem } from "@/lib/contracts/problem";
import type { EntryOf } from "@/lib/evidence/entries";
import type { Gate } from "../../gate";
import { findAccount } from "../people/account";
import { NO_PASSWORD, verifyPassword } from "../people/password";
import { browserMark, familiarOrigin, type Origin, rememberAddress } from "./familiar";
import { openSession } from "./open-session";
import type { SessionClaim } from "./session";
import { countAttempt, networkOf } from "./throttle";

interface SignInInput extends Origin {
  email: string;
  password: string;
  userAgent: string;
}

/** An unknown, a disabled and a real account get the same answer after the same work. */
export async function signIn(gate: Gate, input: SignInInput): Promise<SessionClaim & { mark: string }> {
  const email = emailAddress.safeParse(input.email).data;
  if (!email) throw new Problem("invalid_request", "Enter your email address.");
  const account = await findAccount(gate, email);
  const passwordHash = account?.passwordHash ?? NO_PASSWORD;
  const familiar = await familiarOrigin(gate, { email, passwordHash }, input);
  const fromAddress = familiar ? undefined : await countAttempt(gate, "address", networkOf(input.clientAddress));
  const onAccount = fromAddress?.refusal
    ? fromAddress
    : await countAttempt(gate, familiar ? "familiar" : "account", familiar ?? email);
  if (onAccount.refusal && !onAccount.isFirstRefusal) throw onAccount.refusal;
  const isRight = !onAccount.refusal && (await verifyPassword(input.password, account?.passwordHash));

  const claim = await gate.log.transact<SessionClaim>(async (transaction) => {
    const refuse = (code: EntryOf<"sign_in_refused">["code"]): Problem => {
      transaction.append({ type: "sign_in_refused", actor: "system", email: account?.email, code });
      return onAccount.refusal ?? new Problem("unauthorized", "The email or the password is wrong.");
    };
    // Read again under the lock: the account may have changed while the password was being checked.
    const current = await findAccount(transaction, email);
    if (onAccount.refusal) return refuse("throttled");
    if (!current) return refuse("unknown_account");
    if (!isRight || current.passwordHash !== account?.passwordHash) return refuse("wrong_password");
    if (current.disabled) return refuse("disabled");

    return openSession(transaction, email, { userAgent: input.userAgent, method: "password" });
  });
  await fromAddress?.refund();
  await onAccount.clear();
  await rememberAddress(gate, email, input.clientAddress);
  return { ...claim, mark: browserMark(gate, passwordHash) };
}
