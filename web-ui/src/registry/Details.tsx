import { Pencil, Plus, X } from "lucide-react";
import { useState } from "react";
import { Field } from "../kit/controls";
import { Dialog, DialogButton } from "../kit/dialogs";
import { useMayChange } from "../kit/hooks";
import { Facts } from "../kit/page";
import { changesOf, type Described, type DetailChanges, type Tag } from "./changes";
import { refreshRegistry } from "./queries";

/** The description and tags of a name or of a version. */
export function Details({ details: { description, tags } }: { details: Described }) {
  const pairs = Object.entries(tags);
  return (
    <div className="stack">
      <p className={description ? "description" : "muted"}>{description || "No description."}</p>
      {pairs.length > 0 && <Facts facts={pairs.map(([key, value]) => [key, value || "–"])} />}
    </div>
  );
}

interface Editable {
  subject: string;
  details: Described;
  save: (changes: DetailChanges) => Promise<unknown>;
}

export function EditDetails(props: Editable) {
  return (
    useMayChange() && (
      <DialogButton icon={Pencil} label="Edit" name={`Edit ${props.subject}`}>
        {(onClose) => <Editor {...props} onClose={onClose} />}
      </DialogButton>
    )
  );
}

function Editor({ subject, details, save, onClose }: Editable & { onClose: () => void }) {
  const [before] = useState(details);
  const [description, setDescription] = useState(details.description);
  const [tags, setTags] = useState<Tag[]>(Object.entries(details.tags));
  const input = (row: number, part: 0 | 1, label: string) => (
    <input
      type="text"
      aria-label={`${label} of tag ${row + 1}`}
      placeholder={label.toLowerCase()}
      spellCheck={false}
      value={tags[row]?.[part]}
      onChange={({ target }) =>
        setTags(tags.map((tag, index) => (index === row ? (tag.with(part, target.value) as Tag) : tag)))
      }
    />
  );
  return (
    <Dialog
      question={`Edit ${subject}`}
      confirm="Save"
      harmless
      action={() => save(changesOf(before, description, tags)).then(refreshRegistry)}
      onClose={onClose}
    >
      <Field label="Description" type="textarea" value={description} onChange={setDescription} />
      {tags.map((_, row) => (
        <div key={row} className="tag-row">
          {input(row, 0, "Key")}
          {input(row, 1, "Value")}
          <button
            type="button"
            className="button icon quiet"
            aria-label={`Remove tag ${row + 1}`}
            onClick={() => setTags(tags.toSpliced(row, 1))}
          >
            <X size={14} />
          </button>
        </div>
      ))}
      <div>
        <button type="button" className="button" onClick={() => setTags([...tags, ["", ""]])}>
          <Plus size={14} />
          Add a tag
        </button>
      </div>
    </Dialog>
  );
}
