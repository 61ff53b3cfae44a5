/** A digest in its usual form, also when typed as other tools print it: bare, or in capitals. */
export function digestAsTyped(text: string): string | undefined {
  const digits = /^(?:sha256:)?([0-9a-f]{64})$/.exec(text.trim().toLowerCase())?.[1];
  return digits && `sha256:${digits}`;
}
