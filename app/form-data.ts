import { Problem } from "@/lib/contracts/problem";

export function textOf(form: FormData, name: string): string {
  const value = form.get(name);
  return typeof value === "string" ? value : "";
}

/** The value of `NewPasswordFields`. */
export function newPasswordOf(form: FormData): string {
  const password = textOf(form, "password");
  if (password !== textOf(form, "repeated")) throw new Problem("invalid_request", "The two passwords differ.");
  return password;
}
