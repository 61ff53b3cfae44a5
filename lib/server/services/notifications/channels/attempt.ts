import type { LookupFunction } from "node:net";
import type { Message } from "@/lib/contracts/notifications";

export interface Sending {
  /** The same in every attempt at one message. */
  id: string;
  message: Message;
  lookup: LookupFunction;
  signal: AbortSignal;
}

export interface Attempt {
  delivered: boolean;
  /** In our own words: a receiver's answer or a library's error could repeat a secret. */
  result: string;
  /** The receiver wants no more messages. */
  gone?: boolean;
  retryAfterSeconds?: number;
}
