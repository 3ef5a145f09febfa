import { useMutation, useQuery } from "@tanstack/react-query";
import { LogOut, Moon, Sun, Unplug } from "lucide-react";
import { useEffect } from "react";
import { Link, NavLink, Outlet, ScrollRestoration, useLocation } from "react-router";
import { api, isOutage, promptly, read } from "../api/client";
import { ownTokenQuery, queryClient } from "../api/queries";
import { csrfToken, endSession } from "../api/session";
import { Contact } from "../kit/contact";
import { Refusal } from "../kit/states";
import logo from "./logo.svg";
import { SignInPage } from "./SignInPage";
import { toggleTheme, useTheme } from "./theme";

const SECTIONS = ["Jobs", "Models", "Registry", "Datasets", "Agents"];
const BELOW_JOBS = ["/new-job", "/compare"];

/** Signing in happens in place, so that a shared link still leads where it did. */
export function Shell() {
  const session = csrfToken.useValue();
  return session ? <SignedIn key={session} /> : <SignInPage />;
}

function SignedIn() {
  const token = useQuery(ownTokenQuery);
  const dark = useTheme() === "dark";
  const { pathname } = useLocation();
  const signOut = useMutation({
    mutationFn: () => read(api.DELETE("/api/v1/session", promptly())),
    onSuccess: () => endSession(""),
  });
  const answeredAt = token.dataUpdatedAt;
  useEffect(() => {
    if (answeredAt) {
      void queryClient.refetchQueries(
        { type: "active", predicate: ({ state }) => isOutage(state.error) },
        { cancelRefetch: false },
      );
    }
  }, [answeredAt]);
  const themeAction = `Switch to the ${dark ? "light" : "dark"} theme`;
  return (
    <Contact value={{ isLost: token.isError, answeredAt }}>
      <header className="top-bar">
        <a className="skip button" href="#main">
          Skip to content
        </a>
        <Link to="/jobs" className="brand" aria-label="Boostyard">
          <img src={logo} alt="" width={22} height={22} />
          <span>Boostyard</span>
        </Link>
        <nav aria-label="Sections">
          {SECTIONS.map((name) => (
            <NavLink
              key={name}
              to={`/${name.toLowerCase()}`}
              className={name === "Jobs" && BELOW_JOBS.includes(pathname) ? "active" : undefined}
            >
              {name}
            </NavLink>
          ))}
        </nav>
        {token.data && (
          <span className="who muted">
            {token.data.name} · {token.data.role} of {token.data.team}
          </span>
        )}
        <button
          type="button"
          className="button icon quiet"
          aria-label={themeAction}
          title={themeAction}
          onClick={toggleTheme}
        >
          {dark ? <Sun size={16} /> : <Moon size={16} />}
        </button>
        <button
          type="button"
          className="button icon quiet"
          aria-label="Sign out"
          title="Sign out"
          onClick={() => signOut.mutate()}
        >
          <LogOut size={16} />
        </button>
      </header>
      <main id="main" key={pathname.split("/", 3).join("/")}>
        <Refusal lead="You are still signed in." error={signOut.error} />
        <Outlet />
      </main>
      {token.isError && (
        <div className="toast" role="status">
          <Unplug size={16} />
          The service is not answering. This page will catch up when it does.
        </div>
      )}
      <ScrollRestoration />
    </Contact>
  );
}
