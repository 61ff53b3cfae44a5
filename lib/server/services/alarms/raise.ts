import { identifier } from "@/lib/contracts/identifiers";
import { isProblem } from "@/lib/contracts/problem";
import type { Gate } from "../../gate";
import { requestOf } from "../../ids";
import type { LogTransaction } from "../../log/transaction";
import { logger } from "../../logger";
import { readOpenAlarms } from "./open-alarms";

/** Logs an alarm about `subject` (such as an approval id or `entry:INDEX`), unless one is already open. */
export async function appendAlarm(transaction: LogTransaction, subject: string, message: string): Promise<void> {
  if ((await readOpenAlarms(transaction)).some((alarm) => alarm.subject === subject)) return;
  logger.error({ subject }, message);
  const request = requestOf(subject, "apr") ?? requestOf(subject, "dec");
  const about = { subject: identifier.catch("database").parse(subject), decision_id: request && `dec_${request}` };
  transaction.append({ type: "integrity_alarm", actor: "system", code: "integrity_failure", ...about }, { message });
  transaction.announce({ topic: "alarm" });
}

/** Runs `work` and raises an alarm if it finds the database at odds with the log. Not for use inside a transaction. */
export async function raisingAlarm<Result>(gate: Gate, subject: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (isProblem(error) && error.code === "integrity_failure") {
      await gate.log.transact((transaction) => appendAlarm(transaction, subject, error.message));
    }
    throw error;
  }
}
