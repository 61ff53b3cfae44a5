"use client";

import { useSearchParams } from "next/navigation";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Tabs } from "@/components/ui/tabs";
import { Toast } from "@/components/ui/toast";
import { useSteady } from "../use-steady";
import { DeletionToast } from "./deletion-toast";
import type { EditorProps } from "./editor-props";
import { EditorView } from "./editor-view";
import { MergeNotices } from "./merge-notices";
import { listAffectedAuthors, ReplaceDialog } from "./replace-dialog";
import { SaveStatus } from "./save-status";
import { Toolbar } from "./toolbar";
import { useDoubleClickGuard } from "./use-double-click-guard";
import { useDraft } from "./use-draft";
import { addressOf, enterView, replaceAddress, viewNamed, VIEWS, type View } from "./views";

export function Editor(props: EditorProps): ReactNode {
  const { email, opened, live, offered, actions } = props;
  const vocabulary = useSteady(props.vocabulary);
  const address = useSearchParams();
  const view = viewNamed(address.get("view"));
  const draft = useDraft(opened, vocabulary, actions, view === "yaml" || view === "review");
  const [isDiscarding, setDiscarding] = useState(false);
  const [message, setMessage] = useState<{ tone: "good" | "danger"; text: string }>();
  const [upload, setUpload] = useState<{ source: string; fileName: string }>();
  useDoubleClickGuard();
  const isChanged = draft.source !== live.source;
  const showFailure = (text: string): void => setMessage({ tone: "danger", text });
  const isFailing = draft.check?.tests.some(({ passed }) => !passed);
  const counts: Partial<Record<View, number | null>> = {
    rules: draft.policy?.rules.length ?? null,
    findings: draft.check && !draft.errors ? draft.check.findings.length : null,
    tests: draft.outline?.tests.items.length ?? null,
  };

  function applyUpload(source: string): void {
    setUpload(undefined);
    // A file does not say which version it came from, so it cannot show that it has the changes of a newer one.
    draft.replace({ source, baseVersion: draft.baseVersion }, "upload");
    setMessage({ tone: "good", text: "The file is now the draft. Undo brings the earlier one back." });
  }

  return (
    <>
      <PageHeader
        title="Edit policy"
        back={{ href: "/policy", label: "Policy" }}
        description={<SaveStatus draft={draft} opened={opened.draft} isChanged={isChanged} />}
        actions={
          <>
            <Toolbar
              draft={draft}
              onFailure={showFailure}
              onUpload={(source, fileName) =>
                listAffectedAuthors(draft, email).length > 0 ? setUpload({ source, fileName }) : applyUpload(source)
              }
            />
            <Button disabled={!isChanged || !!draft.conflict} onClick={() => setDiscarding(true)}>
              Discard
            </Button>
            {view !== "review" && (
              <Button variant="primary" onClick={() => enterView("review")}>
                Review and publish
              </Button>
            )}
          </>
        }
      />
      {draft.failure && (
        <Toast tone="danger" title="The draft is not saved">
          {draft.failure} Keep this page open, or download the draft.
        </Toast>
      )}
      {draft.checkFailure && <Toast tone="danger">{draft.checkFailure}</Toast>}
      <DeletionToast history={draft.history} />
      <MergeNotices draft={draft} email={email} live={live} readSource={actions.readSource} onFailure={showFailure} />
      {message && (
        <Notice
          tone={message.tone}
          action={
            <Button size="small" onClick={() => setMessage(undefined)}>
              Dismiss
            </Button>
          }
        >
          {message.text}
        </Notice>
      )}
      <Tabs
        label="Views of the draft"
        onSelect={(href) => history.replaceState(null, "", href)}
        tabs={(Object.keys(VIEWS) as View[]).map((one) => ({
          href: addressOf(one),
          label: VIEWS[one],
          isCurrent: one === view,
          count: counts[one],
          fault: one === "tests" && isFailing ? "not passing" : undefined,
        }))}
      />
      <EditorView {...props} vocabulary={vocabulary} draft={draft} view={view} />
      {upload && (
        <ReplaceDialog
          title={`Replace the draft with ${upload.fileName}?`}
          confirmLabel="Replace the draft"
          draft={draft}
          email={email}
          source={upload.source}
          onClose={() => setUpload(undefined)}
          onConfirm={() => applyUpload(upload.source)}
        />
      )}
      {isDiscarding && (
        <ReplaceDialog
          title="Discard the draft?"
          description="It goes back to the live rules, for every admin."
          confirmLabel="Discard draft"
          draft={draft}
          email={email}
          source={live.source}
          onClose={() => setDiscarding(false)}
          onConfirm={() => {
            setDiscarding(false);
            draft.replace({ source: live.source, baseVersion: live.version }, "discard");
          }}
        />
      )}
      {offered && ["version", "starter", "relax"].some((name) => address.has(name)) && (
        <ReplaceDialog
          title={`Start from ${offered.name}?`}
          description="Nothing goes live until you publish."
          confirmLabel="Load into the draft"
          draft={draft}
          email={email}
          source={offered.source}
          onClose={() => replaceAddress("rules")}
          onConfirm={() => {
            draft.replace({ source: offered.source, baseVersion: live.version }, "load");
            replaceAddress(address.has("starter") ? "rules" : "review");
          }}
        />
      )}
    </>
  );
}
