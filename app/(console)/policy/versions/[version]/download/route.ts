import { guardRoute } from "@/lib/server/auth/guards";
import { readVersion } from "@/lib/server/services/policy/read-version";
import { wholeNumber } from "../../../../../query";
import { download } from "../../../../../download";

export const GET = guardRoute(
  "policy.read",
  async ({ gate, actor }, _, context: { params: Promise<{ version: string }> }) => {
    const { version, source } = await readVersion(gate, actor, {
      version: wholeNumber((await context.params).version) ?? NaN,
    });
    return download("yaml", { name: `policy-v${version}.yml`, text: source });
  },
);
