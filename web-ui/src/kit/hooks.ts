import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useNavigate, useSearchParams } from "react-router";
import { ownTokenQuery } from "../api/queries";

/** The time, afresh each second. */
export function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return now;
}

/** A value, once it has stopped changing. */
export function useSettled<T>(value: T, millis = 200): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), millis);
    return () => clearTimeout(timer);
  }, [value, millis]);
  return settled;
}

/** A view's state, kept in the URL's query. An empty value removes its parameter. */
export function useUrlState(): [URLSearchParams, (changes: Record<string, string>, push?: boolean) => void] {
  const [params] = useSearchParams();
  const navigate = useNavigate();
  const change = (changes: Record<string, string>, push = false) => {
    const next = new URLSearchParams(window.location.search);
    for (const [name, value] of Object.entries(changes)) {
      value ? next.set(name, value) : next.delete(name);
    }
    void navigate(
      { search: next.toString(), hash: window.location.hash },
      { replace: !push, preventScrollReset: !push, flushSync: true },
    );
  };
  return [params, change];
}

/** A list's filter that is typed: its text once that has settled, and what its input needs. It is kept in the URL. */
export function useFilterText(name: string): [string, { value: string; onChange: (text: string) => void }] {
  const [params, change] = useUrlState();
  const [value, setValue] = useState(params.get(name) ?? "");
  const onChange = (text: string) => {
    setValue(text);
    change({ [name]: text, page: "" });
  };
  return [useSettled(value.trim()), { value, onChange }];
}

/** Viewers are shown no button that the service would refuse them. */
export function useMayChange(): boolean {
  const role = useQuery(ownTokenQuery).data?.role;
  return role === "member" || role === "admin";
}
