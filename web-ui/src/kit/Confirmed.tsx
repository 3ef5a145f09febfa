import { useMutation } from "@tanstack/react-query";
import type { LucideIcon } from "lucide-react";
import { type ReactNode, useId, useRef } from "react";
import { Refusal } from "./states";

/** A button whose action is first put to the user in a dialog, which also shows a refusal. */
export function Confirmed(props: {
  icon: LucideIcon;
  label: string;
  question: string;
  confirm: string;
  harmless?: boolean;
  action: () => Promise<unknown>;
  children: ReactNode;
}) {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  const mutation = useMutation({ mutationFn: props.action, onSuccess: () => dialog.current?.close() });
  return (
    <>
      <button type="button" className="button" onClick={() => dialog.current?.showModal()}>
        <props.icon size={14} />
        {props.label}
      </button>
      <dialog ref={dialog} aria-labelledby={id} onClose={mutation.reset}>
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
    </>
  );
}
