import { guardRoute } from "@/lib/server/auth/guards";
import { checkLog } from "@/lib/server/services/check/check-log";
import { eventLines } from "../../../event-lines";

export const POST = guardRoute("log.read", async ({ gate, actor }) => eventLines(checkLog(gate, actor)));
