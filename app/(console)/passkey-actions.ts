"use server";

import { refresh } from "next/cache";
import type { Enrolment, EnrolmentOffer } from "@/lib/contracts/passkeys";
import { guardAction } from "@/lib/server/auth/guards";
import { enrolPasskey, offerEnrolment } from "@/lib/server/services/passkeys/enrol";
import { removeOwnPasskey, resetPasskeys } from "@/lib/server/services/passkeys/remove";
import { textOf } from "../form-data";

export const offerPasskeyAction = guardAction<void, EnrolmentOffer>("votes.submit", ({ gate, actor, claim }) =>
  offerEnrolment(gate, actor, claim.sessionId),
);

export const enrolPasskeyAction = guardAction("votes.submit", ({ gate, actor, claim }, enrolment: Enrolment) =>
  enrolPasskey(gate, actor, claim.sessionId, enrolment).then(refresh),
);

export const removePasskeyAction = guardAction("account.manage", ({ gate, actor }, form: FormData) =>
  removeOwnPasskey(gate, actor, { id: textOf(form, "id") }).then(refresh),
);

export const resetPasskeysAction = guardAction("people.manage", ({ gate, actor }, form: FormData) =>
  resetPasskeys(gate, actor, { email: textOf(form, "email") }).then(refresh),
);
