import { useQuery } from "@tanstack/react-query";
import { BookMarked } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api, read } from "../api/client";
import type { StoredModel } from "../api/types";
import { Field } from "../kit/controls";
import { Dialog, DialogButton } from "../kit/dialogs";
import { useMayChange } from "../kit/hooks";
import { recentNamesQuery, refreshRegistry } from "./queries";

export function Register({ model }: { model: StoredModel }) {
  return (
    useMayChange() && (
      <DialogButton icon={BookMarked} label="Register">
        {(onClose) => <Registration model={model} onClose={onClose} />}
      </DialogButton>
    )
  );
}

function Registration({ model, onClose }: { model: StoredModel; onClose: () => void }) {
  const navigate = useNavigate();
  const names = useQuery(recentNamesQuery).data;
  const [text, setText] = useState("");
  const [description, setDescription] = useState("");
  const name = text.trim();
  const known = model.versions.find((version) => version.name === name);
  const register = async () => {
    const body = { model: model.id, description };
    await read(api.POST("/api/v1/registry/{name}/versions", { params: { path: { name } }, body }));
    await refreshRegistry();
    await navigate(`/registry/${name}`);
  };
  return (
    <Dialog
      question="Register this model"
      confirm="Register model"
      harmless
      disabled={name === "" || known !== undefined}
      action={register}
      onClose={onClose}
    >
      <Field
        label="Name"
        value={text}
        placeholder="such as churn"
        suggestions={names}
        error={known && `It is version ${known.version} of ${name} already.`}
        help="Letters, digits and . _ - only. The model becomes the next version of this name, or version 1 of a new one. No alias moves."
        onChange={setText}
      />
      <Field
        label="Description of this version"
        type="textarea"
        value={description}
        onChange={setDescription}
      />
    </Dialog>
  );
}
