import { MAX_FILE_CHARACTERS } from "@/lib/policy/limits";
import { boundedText } from "../../event-lines";

const MAX_BODY_BYTES = 3 * MAX_FILE_CHARACTERS;

/** The body of a request that carries a policy file or a part of one. */
export function policyBody(request: Request): Promise<string> {
  return boundedText(request, MAX_BODY_BYTES);
}
