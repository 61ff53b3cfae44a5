// What a hook learns from the file system, for rules to use. The hook loads this, so it imports only types.
import type { JsonObject } from "@/lib/json/value";

/** The argument that holds `PathReadings`. It is part of the intention, so it is hashed, shown and replayed. */
export const PATH_READINGS_ARGUMENT = "countersign_paths";
export const MAX_PATH_READINGS = 16;
export const MAX_PATH_LINKS = 64;

export type PathReadings = {
  /** Each holds other values that the call's path arguments may stand for. */
  readings: JsonObject[];
  /** The real path of each symbolic link on the way to them, by the link's path. */
  links: Record<string, string>;
};
