import type { ReactNode } from "react";
import { AgentSettingsChange } from "@/components/agents/settings-change";
import { CatalogEffect } from "@/components/catalog/catalog-effect";
import { Tags } from "@/components/people/tags";
import { PolicyDiff } from "@/components/policy/policy-diff";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import { type Access, type ChangeContent, type ProposedAccess, SECOND_ADMIN_OFF } from "@/lib/contracts/changes";
import { digestOfJson } from "@/lib/json/canonical";
import { parsePolicy } from "@/lib/policy/parse";
import { counted } from "@/lib/policy/text";
import { FileView } from "./file-view";
import { LoopSettingChange, type LoopSettingContent } from "./loop-setting-change";
import { GuardedChanges } from "./rule-card";

/** A change drawn, and the digest of the very values that it was drawn from. Undefined if they cannot be read. */
type Presented = { view: ReactNode; digest: string | undefined };

function presentPolicy({
  source,
  base,
  namespaces,
  acceptedFindings,
  restores,
}: Extract<ChangeContent, { kind: "policy" }>): Presented {
  const parsed = parsePolicy(source);
  if (!parsed.ok) return { digest: undefined, view: <Notice tone="danger">The proposed file cannot be read.</Notice> };
  const view = (
    <>
      <p>
        {restores ? `Rolls back to version ${restores}, with ` : "A policy of "}
        {counted(parsed.policy.rules.length, "rule")}, in place of version {base.version}.
      </p>
      {acceptedFindings.length > 0 && (
        <Notice tone="caution" title={`The proposer accepted ${counted(acceptedFindings.length, "finding")}`}>
          <ul className="list-disc pl-4">
            {acceptedFindings.map((finding, at) => (
              <li key={at}>{finding}</li>
            ))}
          </ul>
        </Notice>
      )}
      <PolicyDiff before={base.policy} after={parsed.policy} namespaces={namespaces} />
      <Card flush>
        <FileView label="The file as written" text={source} />
      </Card>
    </>
  );
  return { digest: digestOfJson(parsed.policy), view };
}

const ACCESS_SOURCES = {
  console: "They use single sign-on, and their roles and groups are assigned here. The provider’s groups do not count.",
  provider: "From their next sign-in, the single-sign-on provider sets their roles and groups.",
};

function AccessChange({ before, after }: { before: Access | null; after: ProposedAccess }): ReactNode {
  const rows: Record<string, (access: Access) => ReactNode> = {
    Roles: ({ roles }) => <Tags names={roles} tone="accent" />,
    Groups: ({ groups }) => <Tags names={groups} />,
    Status: ({ disabled }) => (disabled ? "Disabled" : "Active"),
  };
  return (
    <Card flush title={after.email} description={before ? "An existing account." : "A new account."}>
      <Table
        label="Access"
        head={
          <>
            <Th>Access</Th>
            {before && <Th>Before</Th>}
            <Th>After</Th>
          </>
        }
      >
        {Object.entries(rows).map(([label, draw]) => (
          <Tr key={label}>
            <Td className="text-muted">{label}</Td>
            {before && <Td>{draw(before)}</Td>}
            <Td>{draw(after)}</Td>
          </Tr>
        ))}
      </Table>
      {after.accessSource && <p className="border-t px-4 py-3">{ACCESS_SOURCES[after.accessSource]}</p>}
    </Card>
  );
}

function presentLoopSetting(content: LoopSettingContent): Presented {
  const { subject, secret } = content;
  const textDigest = secret ? digestOfJson(secret) : subject.textDigest;
  return { digest: digestOfJson({ ...subject, textDigest }), view: <LoopSettingChange content={content} /> };
}

export function presentChange(content: ChangeContent): Presented {
  switch (content.kind) {
    case "policy":
      return presentPolicy(content);
    case "access":
      return { digest: digestOfJson(content.after), view: <AccessChange {...content} /> };
    case "catalog":
      return {
        digest: digestOfJson(content.namespaces),
        view: content.namespaces.map((namespace, at) => (
          <CatalogEffect key={namespace.name} effect={content.effects[at]!}>
            <FileView label="The namespace in full" text={JSON.stringify(namespace, null, 2)} />
          </CatalogEffect>
        )),
      };
    case "agent":
      return { digest: digestOfJson(content.after), view: <AgentSettingsChange {...content} /> };
    case "executor":
    case "pattern_removal":
      return presentLoopSetting(content);
    case "second_admin_off":
      return {
        digest: digestOfJson(SECOND_ADMIN_OFF),
        view: (
          <Card title="What one admin could then do alone">
            <GuardedChanges />
          </Card>
        ),
      };
  }
}
