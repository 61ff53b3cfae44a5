type KeyPress = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey" | "repeat">;

export const CONFIRM_KEY = "Ctrl+Y";

/**
 * True for Ctrl+Y or ⌘Y. No keyboard types text with either: AltGr is Ctrl with Alt, and Option is Alt.
 * It is not Ctrl+Enter, which ends a rejection whose text may have missed its field.
 */
export function isConfirmKey({ key, code, ctrlKey, metaKey, altKey, shiftKey, repeat }: KeyPress): boolean {
  // A layout without Latin letters has no "y", so the key's position counts there.
  const isY = key.toLowerCase() === "y" || (code === "KeyY" && /^\P{ASCII}$/u.test(key));
  return isY && (ctrlKey || metaKey) && !altKey && !shiftKey && !repeat;
}
