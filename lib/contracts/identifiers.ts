import { z } from "zod";
import { DIGEST_PATTERN } from "@/lib/json/canonical";

export const MAX_IDENTIFIER_LENGTH = 200;

/** Identifiers enter the log in the clear, so they are short and cannot hold prose, spaces or look-alike letters. */
export const identifier = z
  .string()
  .regex(
    new RegExp(`^[A-Za-z0-9_.:/@+=-]{1,${MAX_IDENTIFIER_LENGTH}}$`),
    `must be 1 to ${MAX_IDENTIFIER_LENGTH} characters from A-Z, a-z, 0-9 and _ . : / @ + = -`,
  );

/** The name of an agent or a group. */
export const shortName = z
  .string()
  .regex(
    /^[A-Za-z0-9][\w.-]{0,63}$/,
    "must be 1 to 64 letters, digits, dots, dashes or underscores, starting with a letter or digit",
  );

export const digest = z.string().regex(DIGEST_PATTERN, 'must be "sha256:" and 64 lowercase hex digits');
export const traceId = z.string().regex(/^(?!0{32})[0-9a-f]{32}$/, "must be 32 lowercase hex digits, not all zero");
export const spanId = z.string().regex(/^(?!0{16})[0-9a-f]{16}$/, "must be 16 lowercase hex digits, not all zero");

/** An address as typed, folded so that one person has one spelling. */
export const email = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .pipe(z.email({ pattern: z.regexes.html5Email, error: "must be an email address" }));
