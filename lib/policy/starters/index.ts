import { codingAgent } from "./coding-agent";
import { filesystem } from "./filesystem";
import { firewall } from "./firewall";
import { refunds } from "./refunds";
import type { Starter } from "./starter";

export const STARTERS: readonly Starter[] = [firewall, codingAgent, refunds, filesystem];
