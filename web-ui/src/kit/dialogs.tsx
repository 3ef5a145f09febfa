import { useMutation } from "@tanstack/react-query";
import type { LucideIcon } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { Refusal } from "./states";

interface Question {
  question: string;
  confirm: string;
  harmless?: boolean;
  disabled?: boolean;
  action: () => Promise<unknown>;
  /** What the user can do about a refusal. */
  remedy?: ReactNode;
  children: ReactNode;
}

interface Opener {
  icon: LucideIcon;
  label: string;
  /** Tells apart buttons of one label, for those who cannot see which row they are in. */
  name?: string;
}

/** A button that opens a dialog, afresh each time. */
export function DialogButton(props: Opener & { children: (onClose: () => void) => ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" className="button" aria-label={props.name} onClick={() => setOpen(true)}>
        <props.icon size={14} />
        {props.label}
      </button>
      {open && props.children(() => setOpen(false))}
    </>
  );
}

/** A button whose action is first put to the user. */
export function Confirmed({ icon, label, name, children, ...question }: Question & Opener) {
  return (
    <DialogButton icon={icon} label={label} name={name}>
      {(onClose) => (
        <Dialog {...question} onClose={onClose}>
          <div className="muted">{children}</div>
        </Dialog>
      )}
    </DialogButton>
  );
}

/** It closes once its action succeeds, and otherwise shows the refusal. */
export function Dialog(props: Question & { onClose: () => void }) {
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
        {props.children}
        <Refusal error={mutation.error}>{props.remedy}</Refusal>
        <div className="actions">
          <button type="button" className="button" onClick={() => dialog.current?.close()}>
            Go back
          </button>
          <button
            type="submit"
            className={`button ${props.harmless ? "primary" : "danger"}`}
            disabled={props.disabled || mutation.isPending}
          >
            {props.confirm}
          </button>
        </div>
      </form>
    </dialog>
  );
}
