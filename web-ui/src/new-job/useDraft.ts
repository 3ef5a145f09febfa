import { useState } from "react";
import { useNavigationType } from "react-router";
import { csrfToken } from "../api/session";
import type { JobSpec } from "../api/types";
import { type JobData, type Settings, settingsOf, textsOf } from "./draft";
import { type Tuning, tuningOf } from "./tuning";

/** What has been entered in the form. */
interface Draft {
  data?: JobData;
  code: JobSpec["code"];
  scoring: JobSpec["scoring"];
  sites: JobSpec["sites"];
  settings: Settings;
  params: Record<string, string>;
  tuning: Tuning;
}

/** In memory, and not in the browser's history, because code's secrets are typed into them. */
const drafts = new Map<string, Draft>();

/** The form's state, which Back and Forward return to. */
export function useDraft(from: string, start: JobSpec): [Draft, (changes: Partial<Draft>) => void] {
  const key = `${csrfToken.get()} ${from}`;
  const isReturn = useNavigationType() === "POP";
  const [draft, setDraft] = useState<Draft>(() => {
    const { objective: _, ...params } = textsOf(start.params);
    const fresh = {
      data: start.data?.train ? start.data : undefined,
      code: start.code,
      scoring: start.scoring,
      sites: start.sites,
      settings: settingsOf(start),
      params,
      tuning: tuningOf(start),
    };
    return (isReturn && drafts.get(key)) || fresh;
  });
  drafts.set(key, draft);
  return [draft, (changes) => setDraft((before) => ({ ...before, ...changes }))];
}
