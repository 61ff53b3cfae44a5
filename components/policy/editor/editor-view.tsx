import dynamic from "next/dynamic";
import { useRouter } from "next/navigation";
import { useMemo, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { callAction } from "@/components/ui/call-action";
import { Notice } from "@/components/ui/notice";
import { Spinner } from "@/components/ui/progress";
import type { ActionFailure } from "@/lib/contracts/action";
import { moveRule } from "@/lib/policy/edit/edits";
import { formatError } from "@/lib/policy/parse";
import { counted } from "@/lib/policy/text";
import { BLANK_REQUEST } from "../trial/request-fields";
import { TestsView } from "../trial/tests-view";
import { TrialView } from "../trial/trial-view";
import type { EditorProps } from "./editor-props";
import { FindingsView } from "./findings-view";
import { ReviewView } from "./review-view";
import { RevisionsView } from "./revisions-view";
import { RulesView, type Spotlight } from "./rules-view";
import { ShortStaffed } from "./short-staffed";
import { Unruled } from "./unruled";
import { isRead, type DraftState } from "./use-draft";
import { useRuleDialog } from "./use-rule-dialog";
import { enterView, replaceAddress, type View } from "./views";

const YamlView = dynamic(() => import("./yaml-view"), {
  ssr: false,
  loading: () => <Spinner>Loading the file…</Spinner>,
});

function Unread({ draft: { errors } }: { draft: DraftState }): ReactNode {
  if (!errors?.[0]) return <Spinner>Reading the rules…</Spinner>;
  return (
    <Notice
      tone="danger"
      title={`The draft's file has ${counted(errors.length, "error")}`}
      action={<Button onClick={() => enterView("yaml")}>Fix in the YAML view</Button>}
    >
      The first is at {formatError(errors[0])}
    </Notice>
  );
}

/** The chosen tab. What an admin has typed into one is held here, so that it survives a look at another. */
export function EditorView({
  email,
  draft,
  view,
  live,
  vocabulary,
  hits,
  needsSecondAdmin,
  actions,
}: EditorProps & { draft: DraftState; view: View }): ReactNode {
  const router = useRouter();
  const [spotlight, setSpotlight] = useState<Spotlight>();
  const [request, setRequest] = useState(BLANK_REQUEST);
  const [note, setNote] = useState("");
  const hitsById = useMemo(() => new Map(hits.map((hit) => [hit.ruleId, hit])), [hits]);
  const { open, add, dialog } = useRuleDialog(draft, vocabulary, setSpotlight);

  function showRule(id: string | undefined): void {
    replaceAddress("rules");
    setSpotlight({ id });
  }

  async function publish(acceptFindings: boolean): Promise<ActionFailure | undefined> {
    const answer = await callAction(actions.publish, {
      source: draft.source,
      baseVersion: draft.baseVersion,
      note,
      acceptFindings,
    });
    if (!answer.ok) return answer;
    router.push(answer.value);
    return undefined;
  }

  if (view === "yaml") return <YamlView draft={draft} />;
  if (view === "revisions") return <RevisionsView draft={draft} email={email} actions={actions} />;
  if (!isRead(draft)) return <Unread draft={draft} />;
  if (view === "try")
    return (
      <TrialView
        draft={draft}
        vocabulary={vocabulary}
        request={request}
        onRequest={setRequest}
        listPast={actions.listPast}
        onShowRule={showRule}
      />
    );
  if (view === "tests") {
    // The first results decide the order of the list.
    if (!draft.check && !draft.checkFailure) return <Spinner>Running the tests…</Spinner>;
    return <TestsView draft={draft} vocabulary={vocabulary} onTry={setRequest} />;
  }
  if (view === "rules") {
    return (
      <>
        {dialog}
        <RulesView
          draft={draft}
          hits={hitsById}
          spotlight={spotlight}
          onSpotlight={setSpotlight}
          onOpen={open}
          onAdd={add}
        />
      </>
    );
  }
  if (!draft.check || !draft.isChecked) return <Spinner>Analysing the rules…</Spinner>;
  const { outline, policy } = draft;
  const move = (from: number, to: number): void => {
    draft.edit(moveRule(outline, from, to));
    showRule(policy.rules[from]?.id);
  };
  if (view === "findings") {
    return (
      <>
        {dialog}
        <FindingsView rules={policy.rules} findings={draft.check.findings} onShowRule={showRule} onMove={move} />
        <ShortStaffed rules={policy.rules} staffing={vocabulary} onShowRule={showRule} />
        <Unruled policy={policy} namespaces={vocabulary.namespaces} onAdd={add} />
      </>
    );
  }
  return (
    <ReviewView
      draft={draft}
      check={draft.check}
      live={live}
      vocabulary={vocabulary}
      needsSecondAdmin={needsSecondAdmin}
      note={note}
      onNote={setNote}
      onShowRule={showRule}
      onMove={move}
      onPublish={publish}
    />
  );
}
