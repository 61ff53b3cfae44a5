// The guards of pages and actions hide a service that forgets its own check, so each is called here without them.
import { describe, expect, test } from "vitest";
import { ROLES } from "@/lib/contracts/roles";

const modules = import.meta.glob(["./*/*.ts", "!**/*.test.ts"], { eager: true });
const services = Object.assign({}, ...Object.values(modules));

const SERVICES_BY_ROLES = {
  admin: `
    addAgent addAgentKey revokeAgentKey listAgents recentRequests revokeAgent rotateAgentKey setRateLimit unfreeze
    setAgent listKeysOfDisabledPeople listPossibleOwners allowOwnerApproval
    acknowledgeAlarms addCapabilities previewCatalog importCatalog removeNamespace acceptOffer dismissOffer
    publishPolicy rollBackPolicy closeChange setSecondAdminRule adoptStarter checkArguments readVocabulary
    readDraft openDraft saveDraft readConflictingEdits keepConflictingEdits listDraftRevisions readDraftRevision
    startRun listExecutors addExecutor removeExecutor listVaultPatterns addVaultPattern removeVaultPattern
    listDestinations listDeliveries saveDestination setPaused removeDestination testDestination
    inviteTeam listUnconfirmedAccounts confirmAccounts
    addUser invite listPeople changeAccess followAdminClaim setDisabled resetPassword listPasskeyHolders resetPasskeys`,
  reviewer: "rejectMany awaitNews",
  auditor: "searchArguments admitExport exportLog addFeedToken",
  "admin reviewer": "freeze",
  "admin auditor": `
    listEntries readEntryStory readPolicyDocument readReport proveConsistency showCheckpoint checkLog lastCheck
    backtestPolicy listPastRequests listFeedTokens revokeFeedToken`,
  "reviewer auditor": "listQueue neighboursOf reviewApproval runOfApproval",
  "admin reviewer auditor": `
    readOverview liveVersion readVersion listVersions ruleHits unknownCapabilities decisionCounts
    browseCatalog readCapability readNamespaces namespaceFile sampleCapability listOffers
    listChanges readChange secondAdminRule listRuns readRun loopStatus`,
};

/** An account with no role may call these too. */
const ACCOUNT_SERVICES = "changePassword readOwnSignIn listSessions ownPasskeys removeOwnPasskey readOwnerApproval";
const AGENT = { kind: "agent", name: "agent", keyHash: "" };

/** The gate is empty, so a service that did any work first would fail in another way. */
async function call(name, actor) {
  const result = await services[name]({}, actor, {});
  // A generator does nothing until it is asked.
  await result?.next?.();
}

describe.each(Object.entries(SERVICES_BY_ROLES))("only for %s:", (allowed, names) => {
  const roles = ROLES.filter((role) => !allowed.includes(role));
  const outsiders = [{ kind: "user", email: "someone@example.com", roles, groups: [] }, AGENT];

  test.each(names.trim().split(/\s+/))("%s", async (name) => {
    for (const actor of outsiders) {
      await expect(call(name, actor)).rejects.toMatchObject({ code: "forbidden" });
    }
  });
});

test.each(ACCOUNT_SERVICES.split(" "))("%s is only for people", async (name) => {
  await expect(call(name, AGENT)).rejects.toMatchObject({ code: "forbidden" });
});
