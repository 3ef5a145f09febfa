import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { Navigate, useLocation, useNavigate } from "react-router";
import { ApiError, api, read } from "../api/client";
import { csrfToken, endReason } from "../api/session";
import { sentence } from "../format/text";
import { Field } from "../kit/controls";
import { Title } from "../kit/page";
import { Notice } from "../kit/states";
import logo from "./logo.svg";

async function signIn(secret: string) {
  if (!/^[!-~]+$/.test(secret)) {
    throw new ApiError(400, { detail: "that is not a token" });
  }
  const session = await read(api.POST("/api/v1/session", { headers: { Authorization: `Bearer ${secret}` } }));
  endReason.set("");
  csrfToken.set(session.csrf_token);
}

export function SignInPage() {
  const [token, setToken] = useState("");
  const { hash } = useLocation();
  const navigate = useNavigate();
  const signedIn = csrfToken.useValue() !== "";
  const reason = endReason.useValue();
  const { mutate, error, isPending } = useMutation({ mutationFn: signIn });
  const code = hash.startsWith("#link_") ? hash.slice(1) : "";
  const used = useRef("");

  useEffect(() => {
    if (code && used.current !== code) {
      used.current = code;
      mutate(code, { onSettled: () => void navigate("/sign-in", { replace: true }) });
    }
  }, [code, mutate, navigate]);

  if (signedIn && !code) {
    return <Navigate to="/jobs" replace />;
  }
  return (
    <main className="sign-in">
      <Title>Sign in</Title>
      <form
        className="card card-body stack"
        onSubmit={(event) => {
          event.preventDefault();
          mutate(token.trim());
        }}
      >
        <img src={logo} alt="" width={36} height={36} />
        <h1>Sign in to Boostyard</h1>
        {reason && <Notice tone="warning">You were signed out: {reason}.</Notice>}
        <p className="muted">
          Open the link that <code>boostyard serve</code> printed, or paste a token.
        </p>
        <Field
          label="Token"
          type="password"
          placeholder="by_…"
          value={token}
          onChange={setToken}
          error={error ? sentence(error.message) : undefined}
          help={
            <>
              Ask your admin for one. On the service's own machine, it is in <code>~/.boostyard/token</code>.
            </>
          }
        />
        <button type="submit" className="button primary" disabled={isPending}>
          {isPending ? "Signing in…" : "Sign in"}
        </button>
      </form>
    </main>
  );
}
