"use client";

import { createContext, type ReactNode, use, useState } from "react";

export interface Question {
  value: string;
  isWhole: boolean;
  before?: number;
}

const Questions = createContext(new Map<string, Question>());

/** Keeps searches while the reader stays under /audit, so that coming back from a match shows the others. */
export function SearchMemory({ children }: { children: ReactNode }): ReactNode {
  const [questions] = useState(() => new Map<string, Question>());
  return <Questions value={questions}>{children}</Questions>;
}

/** The open search under each filter. */
export function useQuestions(): Map<string, Question> {
  return use(Questions);
}
