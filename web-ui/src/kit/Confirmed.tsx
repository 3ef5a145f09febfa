import { useMutation } from "@tanstack/react-query";
import type { LucideIcon } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { Refusal } from "./states";

interface Question {
  question: string;
  confirm: string;
  harmless?: boolean;
  action: () => Promise<unknown>;
  children: ReactNode;
}

/** A button whose action is first put to the user in a dialog, which also shows a refusal. */
export function Confirmed(props: Question & { icon: LucideIcon; label: string }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" className="button" onClick={() => setOpen(true)}>
        <props.icon size={14} />
        {props.label}
      </button>
      {open && <Dialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function Dialog(props: Question & { onClose: () => void }) {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  const mutation = useMutation({ mutationFn: props.action, onSuccess: () => dialog.current?.close() });
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={props.onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          mutation.mutate();
        }}
      >
        <h2 id={id}>{props.question}</h2>
        <div className="muted">{props.children}</div>
        <Refusal error={mutation.error} />
        <div className="actions">
          <button type="button" className="button" onClick={() => dialog.current?.close()}>
            Go back
          </button>
          <button
            type="submit"
            className={`button ${props.harmless ? "primary" : "danger"}`}
            disabled={mutation.isPending}
          >
            {props.confirm}
          </button>
        </div>
      </form>
    </dialog>
  );
}
