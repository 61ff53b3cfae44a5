import { isAllowedOwner } from "@/lib/approval/eligibility";
import type { Refusal } from "@/lib/approval/machine";
import { OWN_AGENT } from "@/lib/approval/standing";
import { email as emailAddress } from "@/lib/contracts/identifiers";
import type { LogView } from "../../log/view";
import { readRule } from "../changes/rule";
import { type Account, findAccount } from "../people/account";
import { type LoadedApproval, requireIntention } from "./load";

const OWN_REQUEST: Refusal = {
  code: "requester_cannot_approve",
  message: "This request was made on your behalf, so someone else must approve it.",
};

const OWN_KEY: Refusal = {
  code: "requester_cannot_approve",
  message:
    "You issued the API key that made this request, so someone else must approve it while the second-admin rule is on.",
};

type Addresses = Pick<Account, "email" | "claimedEmail">;

/**
 * Returns a function that gives the refusal for a person who counts as this request's requester: the agent's owner,
 * the person in `on_behalf_of`, or the admin who issued the key and so could have sent the request.
 */
export async function loadRequesterCheck(
  view: LogView,
  loaded: LoadedApproval,
): Promise<(person: Addresses) => Promise<Refusal | undefined>> {
  const { approval, story } = loaded;
  const onBehalfOf = emailAddress.safeParse(requireIntention(loaded).on_behalf_of).data;
  const keyIssuer = story.decision.entry.approval?.key_issuer;
  // After a change of address at the single-sign-on provider, one person can have an account under each address.
  const ownerAddresses = approval.owner
    ? [approval.owner, (await findAccount(view, approval.owner))?.claimedEmail]
    : [];

  return async ({ email, claimedEmail }) => {
    if (isAllowedOwner(approval, email)) return undefined;
    const hasAddress = (address?: string | null): boolean => !!address && [email, claimedEmail].includes(address);
    if (email === approval.owner) return OWN_AGENT;
    if ([onBehalfOf, ...ownerAddresses].some(hasAddress)) return OWN_REQUEST;
    return email === keyIssuer && (await readRule(view)).isInForce ? OWN_KEY : undefined;
  };
}
