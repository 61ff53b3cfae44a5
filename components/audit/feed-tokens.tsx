"use client";

import { Rss } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { Dialog, DialogButtons } from "@/components/ui/dialog";
import { EmptyState } from "@/components/ui/empty-state";
import { TextField } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { Action } from "@/lib/contracts/action";
import { FEED_PATH, type FeedTokenSummary, type IssuedFeedToken } from "@/lib/contracts/feed";
import { nameOf } from "./sentence";
import { FilterLink } from "./filter-link";

function NewToken({ add }: { add: Action<FormData, IssuedFeedToken> }): ReactNode {
  const [issued, setIssued] = useState<IssuedFeedToken>();
  const forget = (): void => setIssued(undefined);
  return (
    <>
      <FormDialog
        trigger={{ size: "small", variant: "primary", children: "New token" }}
        title="New feed token"
        description="It reads every entry of the log, without intentions, until it is revoked or you stop being an active auditor. It can do nothing else."
        submitLabel="Create token"
        action={add}
        onSuccess={setIssued}
      >
        <TextField
          label="Name"
          name="name"
          required
          autoComplete="off"
          hint="What will use it, such as siem-production."
        />
      </FormDialog>
      {issued && (
        <Dialog title={`Feed token ${issued.name}`} description="Copy it now: only its hash is kept." onClose={forget}>
          <CodeBlock text={issued.token} label="token" testId="feed-token" />
          <DialogButtons>
            <Button onClick={forget}>Done</Button>
          </DialogButtons>
        </Dialog>
      )}
    </>
  );
}

function TokenRow({ token, revoke }: { token: FeedTokenSummary; revoke: Action<FormData> }): ReactNode {
  const { id, name, createdBy, createdAt, isValid, hasEnded } = token;
  return (
    <Tr>
      <Td className="wrap-anywhere">
        <span className="font-medium">{name}</span> <code className="text-xs text-muted">{id}</code>{" "}
        {!isValid && <Badge tone="danger">Altered in the database: refused</Badge>}
        {hasEnded && <Badge tone="caution">Ended: its creator lost access</Badge>}
      </Td>
      <Td className="text-code wrap-anywhere text-muted max-sm:hidden">
        {nameOf(createdBy)}, <Time at={createdAt} />
      </Td>
      <Td className="text-right">
        <FormDialog
          trigger={{ size: "small", variant: "danger", children: "Revoke", "aria-label": `Revoke ${name}` }}
          title={`Revoke ${name}?`}
          description="Whatever uses it stops receiving entries at once."
          submitLabel="Revoke token"
          destructive
          action={revoke}
          values={{ id }}
        />
      </Td>
    </Tr>
  );
}

interface FeedTokensProps {
  tokens: FeedTokenSummary[];
  /** Only auditors are given it. */
  add?: Action<FormData, IssuedFeedToken>;
  revoke: Action<FormData>;
}

export function FeedTokens({ tokens, add, revoke }: FeedTokensProps): ReactNode {
  const history = <FilterLink filter={{ types: ["feed_token_added", "feed_token_revoked"] }}>History</FilterLink>;
  const head = (
    <>
      <Th>Token</Th>
      <Th className="max-sm:hidden">Created</Th>
      <Th className="text-right">Action</Th>
    </>
  );
  return (
    <Card
      title="Tokens"
      description={<>Read-only, and good for the feed alone. {history}</>}
      actions={add && <NewToken add={add} />}
      flush
    >
      {tokens.length > 0 ? (
        <Table label="Feed tokens" head={head}>
          {tokens.map((token) => (
            <TokenRow key={token.id} token={token} revoke={revoke} />
          ))}
        </Table>
      ) : (
        <EmptyState icon={Rss} heading="h3" title="Nothing reads the feed">
          {add ? "Create a token" : "Ask an auditor to create a token"}, and give it to your SIEM’s HTTP poller.
        </EmptyState>
      )}
    </Card>
  );
}

export function FeedGuide({ publicUrl }: { publicUrl: string }): ReactNode {
  const command = `curl -H "Authorization: Bearer $FEED_TOKEN" "${publicUrl}${FEED_PATH}?format=ocsf&cursor=0"`;
  return (
    <Card title="Reading the feed">
      <CodeBlock text={command} label="command" />
      <p className="text-muted">
        The answer holds up to 1,000 <code>events</code>, oldest first, and a <code>cursor</code> for the next request.
        Ask again at once while <code>has_more</code> is true. Leave out <code>format</code> for the log’s own entries.
      </p>
    </Card>
  );
}
