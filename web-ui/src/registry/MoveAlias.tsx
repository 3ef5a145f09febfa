import { ArrowUpToLine } from "lucide-react";
import { useState } from "react";
import { ApiError, api, read } from "../api/client";
import type { RegisteredModel } from "../api/types";
import { Checkbox, Field } from "../kit/controls";
import { Dialog, DialogButton } from "../kit/dialogs";
import { useMayChange } from "../kit/hooks";
import { refreshRegistry } from "./queries";

const USUAL_ALIAS = "champion";

interface Target {
  registered: RegisteredModel;
  version: number;
}

export function Promote(target: Target) {
  return (
    useMayChange() && (
      <DialogButton icon={ArrowUpToLine} label="Promote" name={`Promote version ${target.version}`}>
        {(onClose) => <MoveAlias {...target} onClose={onClose} />}
      </DialogButton>
    )
  );
}

/**
 * Points an alias to a version: one that the user names, or the one that is `rolledBack`. The move is conditional on
 * what the dialog shows, which changes only after a refusal, so that nobody undoes a move that they have not seen.
 */
export function MoveAlias(props: Target & { rolledBack?: string; onClose: () => void }) {
  const { registered, rolledBack } = props;
  const { name } = registered;
  const [version] = useState(props.version);
  const [seen, setSeen] = useState(new Map(Object.entries(registered.aliases)));
  const [text, setText] = useState(
    rolledBack ?? (seen.has(USUAL_ALIAS) ? undefined : [...seen.keys()][0]) ?? USUAL_ALIAS,
  );
  const [force, setForce] = useState<"offered" | "chosen">();
  const alias = text.trim();
  const current = seen.get(alias);

  const move = async () => {
    const body = { version, expected_version: current ?? 0, force: force === "chosen" };
    try {
      await read(
        api.PUT("/api/v1/registry/{name}/aliases/{alias}", { params: { path: { name, alias } }, body }),
      );
    } catch (error) {
      const code = error instanceof ApiError && error.code;
      setForce(code === "incompatible_signature" ? "offered" : undefined);
      if (code === "alias_changed") {
        const { aliases } = await read(api.GET("/api/v1/registry/{name}", { params: { path: { name } } }));
        setSeen(new Map(Object.entries(aliases)));
      }
      throw error;
    }
    void refreshRegistry();
  };

  return (
    <Dialog
      question={
        rolledBack ? `Roll ${alias} back to version ${version}?` : `Promote version ${version} of ${name}?`
      }
      confirm={force === "chosen" ? "Force the move" : rolledBack ? "Roll back" : "Move alias"}
      harmless={force !== "chosen"}
      disabled={alias === "" || current === version}
      action={move}
      onClose={props.onClose}
      remedy={
        force && (
          <Checkbox
            checked={force === "chosen"}
            onChange={(chosen) => setForce(chosen ? "chosen" : "offered")}
          >
            Move it anyway
          </Checkbox>
        )
      }
    >
      {!rolledBack && (
        <Field
          label="Alias"
          value={text}
          suggestions={[...seen.keys()]}
          onChange={(typed) => {
            setText(typed);
            setForce(undefined);
          }}
        />
      )}
      {alias && (
        <p>
          <code>
            {name}@{alias}
          </code>{" "}
          {current === version
            ? `already points to version ${version}.`
            : current === undefined
              ? `is new, and will point to version ${version}.`
              : `points to version ${current}. Its callers will get version ${version} within a second.`}
        </p>
      )}
    </Dialog>
  );
}
