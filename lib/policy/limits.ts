export const MAX_RULES = 50_000;
export const MAX_TESTS = 10_000;
export const MAX_CAPABILITIES = 10_000;
export const MAX_FILE_CHARACTERS = 16 * 1024 * 1024;
export const MAX_FILE_LINES = 2_000_000;
/** Scalars, lists and mappings, without keys. A value takes a few hundred bytes of memory however short its text is. */
export const MAX_FILE_VALUES = 1_000_000;
/** The YAML library takes 32 bytes for each character of a quoted value. */
export const MAX_VALUE_CHARACTERS = 4 * 1024 * 1024;
/** The parser keeps comments and line ends until the value after them is finished. */
export const MAX_TOKENS_BETWEEN_VALUES = 500_000;
/** How many characters aliases may add to a file by repeating its parts. */
export const MAX_ALIAS_EXPANSION = 16 * 1024 * 1024;
export const MAX_REPORTED_ERRORS = 1000;
export const MAX_PATTERN_LENGTH = 1000;
export const MAX_PROSE_LENGTH = 2000;
export const MAX_APPROVAL_SECONDS = 7 * 24 * 60 * 60;
export const MAX_QUORUM = 100;
export const MAX_SHELL_LINE_LENGTH = 100_000;
