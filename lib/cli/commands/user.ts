import { buffer } from "node:stream/consumers";
import { type Command, Option } from "commander";
import type { IssuedLink, Person } from "@/lib/contracts/people";
import { Problem } from "@/lib/contracts/problem";
import type { Role } from "@/lib/contracts/roles";
import { decodeUtf8 } from "@/lib/json/strict";
import { counted } from "@/lib/policy/text";
import { repeated } from "../io";
import { operate } from "../operator";
import { printCreatedKeys } from "./created-keys";

interface AccessOptions {
  role?: Role[];
  ownerOnly?: true;
  group?: string[];
}

function takingAccess(command: Command): Command {
  return command
    .option("--role <role>", "admin, reviewer or auditor; may repeat", repeated)
    .addOption(
      new Option("--owner-only", "no role: they see only the requests of agents that they own").conflicts("role"),
    )
    .option("--group <group>", "a group that rules can name; may repeat", repeated);
}

/** `--owner-only` is explicit, so that `user set --group` cannot remove every role by accident. */
function parseAccess({ role, ownerOnly, group }: AccessOptions): { roles: Role[]; groups: string[] | undefined } {
  if (!role && !ownerOnly) throw new Problem("invalid_request", "Give --role, or --owner-only for no role.");
  return { roles: role ?? [], groups: group };
}

function printLink({ email, url, expiresAt }: IssuedLink): void {
  console.error(`With this link, ${email} chooses a password. It works once, until ${expiresAt}.`);
  console.log(url);
}

function personLine({ email, status, roles, groups, link, sso }: Person): string {
  return [email, status, sso ? "sso" : link ? "link" : "password", roles.join(), groups.join()].join("\t");
}

function addCreatingCommands(user: Command): void {
  takingAccess(user.command("add <email>").description("create an account with a password"))
    .requiredOption("--password-stdin", "read the password from standard input")
    .action(async (email: string, options: AccessOptions) => {
      const access = parseAccess(options);
      const password = decodeUtf8(await buffer(process.stdin)).replace(/\r?\n$/, "");
      const added = await operate("addUser", { email, ...access, password });
      console.log(`Added ${added.email}.`);
    });
  takingAccess(user.command("invite <email>").description("create an account and print its one-time link"))
    .option("--sso", "they sign in by single sign-on, with these roles and groups, and get no link")
    .action(async (email: string, { sso, ...options }: AccessOptions & { sso?: boolean }) => {
      const access = parseAccess(options);
      if (!sso) return printLink(await operate("invite", { email, ...access }));
      const invitations = await operate("inviteTeam", { emails: email, sso, ...access });
      for (const invitation of invitations) console.log(`${invitation.email} can now sign in by single sign-on.`);
    });
  user
    .command("confirm <emails...>")
    .description("give access to accounts that wait for a second admin's confirmation")
    .action(async (emails: string[]) => {
      await operate("confirmAccounts", { accounts: emails.map((email) => ({ email })) });
      console.log(`Confirmed ${emails.join(", ")}.`);
    });
}

export function addUserCommands(program: Command): void {
  const user = program.command("user").description("manage the people who can sign in");
  addCreatingCommands(user);
  user
    .command("list")
    .description("print each account's email, status, way of signing in, roles and groups")
    .action(async () => (await operate("listPeople", undefined)).forEach((one) => console.log(personLine(one))));
  takingAccess(user.command("set <email>").description("replace a person's roles and groups"))
    .option("--override-claims", "stop taking them from the single-sign-on provider")
    .action(async (email: string, { overrideClaims, ...options }: AccessOptions & { overrideClaims?: boolean }) => {
      await operate("changeAccess", { email, ...parseAccess(options), overrideClaims });
      console.log(`Changed ${email}.`);
    });
  for (const [verb, disabled, description] of [
    ["disable", true, "end a person's sessions and refuse their sign-ins"],
    ["enable", false, "let a disabled person sign in again"],
  ] as const) {
    user
      .command(`${verb} <email>`)
      .description(description)
      .action(async (email: string) => {
        await operate("setDisabled", { email, disabled });
        console.log(`${email} is ${verb}d.`);
        if (disabled) await printCreatedKeys(email);
      });
  }
  user
    .command("follow-claim <email>")
    .description(
      "follow the single-sign-on provider: its last claim on the admin role now, and the rest at the next sign-in",
    )
    .action(async (email: string) => {
      await operate("followAdminClaim", { email });
      console.log(`Changed ${email}.`);
    });
  user
    .command("reset <email>")
    .description("void a person's password or single sign-on, and print a one-time link to choose a password")
    .action(async (email: string) => printLink(await operate("resetPassword", { email })));
  user
    .command("reset-passkeys <email>")
    .description("remove a person's passkeys and end their sessions, so that they can enrol anew")
    .action(async (email: string) => {
      const { removed } = await operate("resetPasskeys", { email });
      console.log(`Removed ${counted(removed, "passkey")} of ${email}.`);
    });
}
