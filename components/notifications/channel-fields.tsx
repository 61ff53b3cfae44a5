"use client";

import { base64 } from "@scure/base";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Field, Select, TextField } from "@/components/ui/fields";
import { type MailSettings, MICROSOFT_SMTP_SCOPE } from "@/lib/contracts/notifications";

const KEPT = "Leave empty to keep the stored one";
const SECRET_BYTES = 32;
const UNASSISTED = { autoComplete: "off", spellCheck: false } as const;

interface SecretProps {
  isStored: boolean;
}

export function UrlField({ isStored, hint }: SecretProps & { hint: string }): ReactNode {
  const placeholder = isStored ? KEPT : "https://";
  return (
    <TextField label="URL" name="url" type="url" required={!isStored} {...{ placeholder, hint }} {...UNASSISTED} />
  );
}

function freshSecret(): string {
  return `whsec_${base64.encode(crypto.getRandomValues(new Uint8Array(SECRET_BYTES)))}`;
}

/** The secret is made here, so the server never has to send one. */
export function SigningSecretField({ isStored }: SecretProps): ReactNode {
  const [secret, setSecret] = useState(() => (isStored ? "" : freshSecret()));
  const hint = `Copy it to the receiver now: it is not shown again.${isStored ? " A replaced one also signs for 24 hours." : ""}`;
  return (
    <Field label="Signing secret" hint={hint}>
      {(control) => (
        <div className="flex items-center gap-2">
          <input
            name="secret"
            className="control min-w-0 not-placeholder-shown:font-mono"
            required={!isStored}
            placeholder={isStored ? KEPT : "whsec_"}
            value={secret}
            onChange={({ target }) => setSecret(target.value)}
            {...UNASSISTED}
            {...control}
          />
          {secret && <CopyButton text={secret} label="Copy the secret" />}
          <Button onClick={() => setSecret(freshSecret())}>Generate</Button>
        </div>
      )}
    </Field>
  );
}

function MailLoginFields({ mail }: { mail: MailSettings | undefined }): ReactNode {
  const oauth = mail?.oauth;
  const [usesOAuth, setUsesOAuth] = useState(oauth !== undefined);
  const secret = { type: "password", autoComplete: "new-password" };
  return (
    <>
      <Select
        label="Authentication"
        defaultValue={usesOAuth ? "oauth" : "basic"}
        onChange={({ target }) => setUsesOAuth(target.value === "oauth")}
      >
        <option value="basic">Basic or none</option>
        <option value="oauth">OAuth (Microsoft 365)</option>
      </Select>
      <TextField
        label="User name"
        name="username"
        placeholder={usesOAuth ? "The mailbox’s address" : "Optional"}
        required={usesOAuth}
        defaultValue={mail?.username}
        {...UNASSISTED}
      />
      {usesOAuth ? (
        <>
          <TextField
            label="Token endpoint"
            name="tokenUrl"
            type="url"
            hint="For Microsoft 365: https://login.microsoftonline.com/TENANT_ID/oauth2/v2.0/token"
            required
            defaultValue={oauth?.tokenUrl}
            className="col-span-2 wrap-anywhere"
            {...UNASSISTED}
          />
          <TextField label="Client ID" name="clientId" required defaultValue={oauth?.clientId} {...UNASSISTED} />
          <TextField
            label="Client secret"
            name="clientSecret"
            required={!oauth}
            placeholder={oauth && "Unchanged"}
            {...secret}
          />
          <TextField
            label="Scope"
            name="scope"
            required
            defaultValue={oauth?.scope ?? MICROSOFT_SMTP_SCOPE}
            className="col-span-2"
            {...UNASSISTED}
          />
        </>
      ) : (
        <TextField
          label="Password"
          name="password"
          placeholder={mail?.username && !oauth ? "Unchanged" : undefined}
          className="col-span-2"
          {...secret}
        />
      )}
    </>
  );
}

export function MailFields({ mail }: { mail: MailSettings | undefined }): ReactNode {
  return (
    <div className="grid grid-cols-2 gap-4">
      <TextField
        label="To"
        name="to"
        hint="Separate addresses with commas."
        required
        defaultValue={mail?.to.join(", ")}
        className="col-span-2"
      />
      <TextField label="From" name="from" type="email" required defaultValue={mail?.from} />
      <TextField label="SMTP host" name="host" required defaultValue={mail?.host} {...UNASSISTED} />
      <Select label="Encryption" name="security" defaultValue={mail?.security}>
        <option value="starttls">STARTTLS</option>
        <option value="tls">TLS</option>
        <option value="none">None</option>
      </Select>
      <TextField
        label="Port"
        hint="Usually 587, or 465 for TLS."
        name="port"
        type="number"
        min={1}
        max={65_535}
        required
        defaultValue={mail?.port ?? 587}
      />
      <MailLoginFields mail={mail} />
    </div>
  );
}
