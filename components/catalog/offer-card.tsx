import type { ReactNode } from "react";
import { MarkedText } from "@/components/intention/marked-text";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Checkbox } from "@/components/ui/fields";
import { Form, SubmitButton } from "@/components/ui/form";
import { Time } from "@/components/ui/time";
import type { Action } from "@/lib/contracts/action";
import type { WaitingOffer, WaitingTool } from "@/lib/contracts/offers";
import { canonicalJson } from "@/lib/json/canonical";
import type { JsonObject } from "@/lib/json/value";
import { isHandWritten } from "@/lib/policy/pins";
import { counted } from "@/lib/policy/text";
import { UncheckedKeywords } from "./unchecked-keywords";

const STANDINGS = {
  new: <Badge tone="info">New</Badge>,
  changed: <Badge tone="danger">Changed, so blocked</Badge>,
  accepted: <Badge tone="caution">Accepted without its schema</Badge>,
  unpinned: <Badge>In the catalog, not pinned</Badge>,
};

interface OfferProps {
  offer: WaitingOffer;
  /** Given to admins only. */
  actions?: { accept: Action<FormData>; dismiss: Action<FormData> } | undefined;
}

interface DefinitionProps {
  heading?: string | undefined;
  tool: { description?: string | undefined; schema?: JsonObject | undefined };
  showsSchema: boolean;
}

function Definition({ heading, tool: { description, schema }, showsSchema }: DefinitionProps): ReactNode {
  return (
    <div className="flex min-w-0 flex-1 flex-col gap-1">
      {heading && <p className="text-xs font-medium text-muted">{heading}</p>}
      <div className="wrap-anywhere whitespace-pre-wrap">
        {description ? <MarkedText text={description} /> : <span className="text-muted">No description</span>}
      </div>
      {schema && (
        <details open={showsSchema}>
          <summary className="w-fit py-1 text-xs font-medium text-muted">Schema</summary>
          <div className="rounded-md border bg-canvas p-2 font-mono text-code wrap-anywhere whitespace-pre-wrap">
            <MarkedText text={JSON.stringify(schema, null, 2)} />
          </div>
        </details>
      )}
    </div>
  );
}

function Tool({ tool, isChoosable }: { tool: WaitingTool; isChoosable: boolean }): ReactNode {
  const { name, capabilityName, standing, current, schema, unchecked } = tool;
  const before = standing === "changed" ? current : undefined;
  const schemaDiffers = before !== undefined && canonicalJson(before.schema ?? null) !== canonicalJson(schema);
  const label = <span className="font-mono text-code font-medium wrap-anywhere">{capabilityName}</span>;
  return (
    <li className="flex flex-col gap-1.5 px-4 py-3">
      <div className="flex flex-wrap items-center gap-2">
        {isChoosable ? <Checkbox name="names" value={capabilityName} label={label} defaultChecked={!before} /> : label}
        {name !== capabilityName && (
          <span className="wrap-anywhere text-muted">
            The server calls it <MarkedText text={name} quoted />
          </span>
        )}
        {STANDINGS[standing]}
      </div>
      {current && isHandWritten(current) ? (
        <p className="text-xs text-muted">Accepting pins this definition. The catalog’s own checks stay as they are.</p>
      ) : (
        <UncheckedKeywords pointers={unchecked} />
      )}
      <div className="flex gap-x-6 gap-y-2 max-md:flex-col">
        {before && <Definition heading="In the catalog" tool={before} showsSchema={schemaDiffers} />}
        <Definition heading={before && "Offered now"} tool={tool} showsSchema={schemaDiffers} />
      </div>
    </li>
  );
}

/** An MCP server's tools, as an agent's proxy found them. Changed ones come first, and are not ticked. */
export function OfferCard({
  offer: { agent, namespace, part, digest, offeredAt, tools },
  actions,
}: OfferProps): ReactNode {
  const changed = tools.filter(({ standing }) => standing === "changed");
  const subject = part === 0 ? namespace : `${namespace} (part ${part + 1})`;
  const key = { agent, namespace, part: String(part) };
  const list = (
    <ul className="divide-y">
      {[...changed, ...tools.filter(({ standing }) => standing !== "changed")].map((tool) => (
        <Tool key={tool.name} tool={tool} isChoosable={actions !== undefined} />
      ))}
    </ul>
  );
  const dismiss = actions && (
    <Form action={actions.dismiss} values={key}>
      <SubmitButton variant="secondary" size="small" aria-label={`Dismiss the offer of ${subject} by ${agent}`}>
        Dismiss
      </SubmitButton>
    </Form>
  );
  return (
    <Card
      flush
      title={`Offered for ${subject}`}
      description={
        <>
          By the agent {agent}, <Time at={offeredAt} />. The texts are the MCP server’s own, and the model reads them.
        </>
      }
      actions={dismiss}
    >
      <details open={changed.length > 0}>
        <summary className="px-4 py-2.5 font-medium -outline-offset-2">
          Review {counted(tools.length, "tool", "tools")}
          {changed.length > 0 && `, ${changed.length} changed`}
        </summary>
        <div className="border-t">
          {actions ? (
            <Form key={digest} action={actions.accept} values={{ ...key, digest }} className="p-4">
              <div className="-mx-4 border-b first-of-type:-mt-4">{list}</div>
              <div>
                <ConfirmButton>Accept the ticked tools</ConfirmButton>
              </div>
            </Form>
          ) : (
            list
          )}
        </div>
      </details>
    </Card>
  );
}
