import { z } from "zod";
import { MAX_IDENTIFIER_LENGTH } from "./identifiers";

export const MAX_SCOPE_COUNT = 100;

/** A glob over capability names. It enters the log in the clear, so it has only an identifier's characters and wildcards. */
export const scopeGlob = z
  .string()
  .regex(
    new RegExp(`^[A-Za-z0-9_.:/@+=*?![\\]-]{1,${MAX_IDENTIFIER_LENGTH}}$`),
    `must be one glob over capability names, such as support.*, of at most ${MAX_IDENTIFIER_LENGTH} characters`,
  );

/** An empty list means every capability. */
export const scopeList = z.array(scopeGlob).max(MAX_SCOPE_COUNT, `must have at most ${MAX_SCOPE_COUNT} globs`);
