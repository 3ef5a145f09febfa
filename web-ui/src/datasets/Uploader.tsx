import { useMutation } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { useState } from "react";
import { api, uploadDataset } from "../api/client";
import { queryClient } from "../api/queries";
import type { Dataset } from "../api/types";
import { bytes } from "../format/text";
import { Field } from "../kit/controls";
import { Meter } from "../kit/marks";
import { Refusal } from "../kit/states";
import { numberOrText, stated } from "../new-job/draft";

const FOUND = { header: "", delimiter: "", encoding: "", missing: "", skip_rows: "" };

/** Takes a file. If it was misread, it can be read again with options, in place of the first try. */
export function Uploader({
  compact,
  onUploaded,
}: {
  compact?: boolean;
  onUploaded: (dataset: Dataset) => void;
}) {
  const [over, setOver] = useState(false);
  const [sent, setSent] = useState(0);
  const [options, setOptions] = useState(FOUND);
  const [kept, setKept] = useState<{ file: File; id: string }>();
  const upload = useMutation({
    mutationFn: ({ file, reading }: { file: File; reading: typeof FOUND }) =>
      uploadDataset(
        file,
        stated({
          ...reading,
          header: reading.header ? reading.header === "true" : null,
          missing: reading.missing.split(/\s+/).filter(Boolean),
          skip_rows: numberOrText(reading.skip_rows),
        }),
        setSent,
      ),
    onMutate: () => setSent(0),
    onSuccess: async (dataset, { file }) => {
      onUploaded(dataset);
      setKept({ file, id: dataset.id });
      if (kept?.file === file) {
        await api.DELETE("/api/v1/datasets/{id}", { params: { path: { id: kept.id } } });
      }
      await queryClient.invalidateQueries({ queryKey: ["datasets"] });
    },
  });
  const file = upload.variables?.file;
  const take = (files: FileList | null) => {
    if (files?.[0] && !upload.isPending) {
      setOptions(FOUND);
      upload.mutate({ file: files[0], reading: FOUND });
    }
  };
  const option = (name: keyof typeof FOUND) => ({
    value: options[name],
    onChange: (text: string) => setOptions({ ...options, [name]: text }),
  });

  return (
    <>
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
          className="unseen"
          onChange={(event) => {
            take(event.target.files);
            event.target.value = "";
          }}
        />
        <Upload size={compact ? 14 : 20} />
        {upload.isPending && file ? (
          <>
            <strong role="status">
              {sent < 1 ? "Uploading" : "Reading"} {file.name} ({bytes(file.size)})…
            </strong>
            <Meter label="Upload" value={sent} max={1} />
          </>
        ) : (
          <>
            <strong>Drop a file here, or choose one</strong>
            <span className="muted">CSV, TSV, Parquet or LIBSVM</span>
          </>
        )}
      </label>
      <Refusal error={upload.error} />
      {file && (
        <details open={upload.isError || undefined}>
          <summary>Read {file.name} differently</summary>
          <div className="stack">
            <div className="fields">
              <Field
                {...option("header")}
                label="First row"
                options={[
                  ["", "Find out"],
                  ["true", "Column names"],
                  ["false", "Data"],
                ]}
              />
              <Field {...option("delimiter")} label="Delimiter" placeholder="find out" />
              <Field {...option("encoding")} label="Encoding" placeholder="UTF-8" />
              <Field {...option("missing")} label="Also missing" placeholder="such as ? -999" />
              <Field {...option("skip_rows")} label="Lines before the table" placeholder="find out" />
            </div>
            <div>
              <button
                type="button"
                className="button"
                disabled={upload.isPending}
                onClick={() => upload.mutate({ file, reading: options })}
              >
                Read again
              </button>
            </div>
          </div>
        </details>
      )}
    </>
  );
}
