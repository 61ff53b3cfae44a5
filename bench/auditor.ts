import type { Gate } from "@/lib/server/gate";
import { OPERATOR } from "@/lib/server/services/actor";
import { addUser } from "@/lib/server/services/people/add-user";

export const AUDITOR = { email: "auditor@example.com", password: "a long benchmark password" };

export async function addAuditor(gate: Gate): Promise<void> {
  if ((await gate.db.user.count()) === 0) await addUser(gate, OPERATOR, { ...AUDITOR, roles: ["auditor"] });
}
