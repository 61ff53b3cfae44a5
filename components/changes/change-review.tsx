"use client";

import { useMemo, type ReactNode } from "react";
import { BacktestPanel } from "@/components/backtest/backtest-panel";
import { Pending } from "@/components/policy/pending";
import { useSteady } from "@/components/policy/use-steady";
import { useIsInBrowser } from "@/components/ui/use-is-in-browser";
import type { Action } from "@/lib/contracts/action";
import type { ChangeDetail } from "@/lib/contracts/changes";
import { DecisionPanel } from "./decision-panel";
import { SignInCode } from "./sign-in-code";
import { presentChange } from "./present-change";

interface ChangeReviewProps {
  change: ChangeDetail;
  viewer: string;
  readsLog: boolean;
  /** Given to admins only. */
  close?: Action<FormData>;
}

export function ChangeReview({ change, viewer, readsLog, close }: ChangeReviewProps): ReactNode {
  const content = useSteady(change.content);
  // Reading a large policy while the server draws this page would stall its decisions.
  const isPresented = useIsInBrowser() || content.kind !== "policy";
  const { digest, view } = useMemo(
    () => (isPresented ? presentChange(content) : { digest: undefined, view: <Pending>Reading the policy…</Pending> }),
    [isPresented, content],
  );
  return (
    <div className="grid items-start gap-5 xl:grid-cols-[minmax(0,1fr)_22rem]">
      <div className="flex min-w-0 flex-col gap-5">
        <SignInCode change={change} />
        {view}
        {content.kind === "policy" && readsLog && change.state === "waiting" && (
          <BacktestPanel source={content.source} />
        )}
      </div>
      <DecisionPanel change={change} computed={digest} viewer={viewer} readsLog={readsLog} close={close} />
    </div>
  );
}
