// In characters, as the loop counts them.
// With the numbers of runs in `runner.ts`, these bound the memory that all runs take.
export const MAX_RUN_SIZE = 6 * 1024 * 1024;
export const LARGE_RUN_SIZE = 512 * 1024;
