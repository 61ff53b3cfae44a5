"use client";

import { Search } from "lucide-react";
import { type FormEvent, type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox, TextField } from "@/components/ui/fields";
import { type EntryList as List, MAX_SEARCHED_LENGTH, type SearchEvent } from "@/lib/contracts/audit";
import { withFilter } from "@/lib/contracts/filter-query";
import type { LogFilter } from "@/lib/contracts/log-filter";
import { EntryList } from "./entry-list";
import { type Question, useQuestions } from "./search-memory";
import { SearchResults } from "./search-results";
import { useJob } from "./use-job";

interface BrowserProps {
  list: List;
  filter: LogFilter;
}

/** The searched value lives in memory alone. Its fields have no names, so no form can put it in an address. */
function Searchable({ list, filter }: BrowserProps): ReactNode {
  const job = useJob<SearchEvent>("/audit/search");
  const questions = useQuestions();
  const scope = withFilter("", filter);
  const [asked, setAsked] = useState(questions.get(scope));
  const [typed, setTyped] = useState<Question>({ value: asked?.value ?? "", isWhole: asked?.isWhole ?? false });
  const [found, setFound] = useState<SearchEvent>();

  function search(question: Question): void {
    questions.set(scope, question);
    setAsked(question);
    setFound(undefined);
    run(question);
  }

  function run(question: Question): void {
    let entries: SearchEvent["entries"] = [];
    void job.start({ ...question, filter }, (event) => {
      if (event.entries.length > 0) entries = [...entries, ...event.entries];
      setFound({ ...event, entries });
      return event.isLast;
    });
  }

  const resume = useEffectEvent(() => asked && run(asked));
  useEffect(() => resume(), []);

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (typed.value.trim()) search(typed);
    else clear();
  }

  function clear(): void {
    job.cancel();
    questions.delete(scope);
    setAsked(undefined);
  }

  return (
    <>
      <form
        role="search"
        aria-label="Arguments"
        onSubmit={submit}
        className="flex flex-wrap items-center gap-x-3 gap-y-2"
      >
        <TextField
          label="Argument value"
          hideLabel
          type="search"
          placeholder="Find a value, such as 203.0.113.9"
          autoComplete="off"
          spellCheck={false}
          maxLength={MAX_SEARCHED_LENGTH}
          className="grow basis-72"
          value={typed.value}
          onChange={({ target }) => setTyped({ ...typed, value: target.value })}
        />
        <Checkbox
          label="Whole value"
          checked={typed.isWhole}
          onChange={({ target }) => setTyped({ ...typed, isWhole: target.checked })}
        />
        <Button type="submit">
          <Search />
          Search
        </Button>
      </form>
      {asked ? (
        <SearchResults job={job} found={found} onMore={(before) => search({ ...asked, before })} onClear={clear} />
      ) : (
        <EntryList list={list} filter={filter} />
      )}
    </>
  );
}

export function EntryBrowser({ maySearch, ...props }: BrowserProps & { maySearch: boolean }): ReactNode {
  return maySearch ? <Searchable key={withFilter("", props.filter)} {...props} /> : <EntryList {...props} />;
}
