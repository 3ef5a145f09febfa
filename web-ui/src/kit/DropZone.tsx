import { Upload } from "lucide-react";
import { useState } from "react";
import { bytes, plural } from "../format/text";
import { Meter } from "./marks";

export const nameOfFiles = (files: File[]) =>
  files.length > 1
    ? `${files[0]?.name.slice(0, 200)} and ${plural(files.length - 1, "more part")}`
    : (files[0]?.name ?? "");

export function DropZone(props: {
  label: string;
  hint: string;
  compact?: boolean;
  /** The files on their way, and the share of them that has been sent. */
  sending?: { files: File[]; share: number };
  onFiles: (files: File[]) => void;
}) {
  const { compact, sending } = props;
  const [over, setOver] = useState(false);
  const take = (files: FileList | null) => {
    if (files?.length && !sending) {
      props.onFiles([...files]);
    }
  };
  return (
    <label
      className={`drop-zone ${over ? "over" : ""} ${compact ? "compact" : ""}`}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        take(event.dataTransfer.files);
      }}
    >
      <input
        type="file"
        multiple
        className="unseen"
        onChange={(event) => {
          take(event.target.files);
          event.target.value = "";
        }}
      />
      <Upload size={compact ? 14 : 20} />
      {sending ? (
        <>
          <strong role="status">
            {sending.share < 1 ? "Uploading" : "Reading"} {nameOfFiles(sending.files)} (
            {bytes(sending.files.reduce((sum, file) => sum + file.size, 0))})…
          </strong>
          <Meter label="Upload" value={sending.share} max={1} />
        </>
      ) : (
        <>
          <strong>{props.label}</strong>
          <span className="muted">{props.hint}</span>
        </>
      )}
    </label>
  );
}
