import { useMutation } from "@tanstack/react-query";
import { csvParseRows } from "d3-dsv";
import { Download } from "lucide-react";
import { useEffect, useState } from "react";
import { postFiles } from "../api/client";
import type { ReadOptions } from "../api/types";
import { DatasetField, useDataset } from "../datasets/DatasetField";
import { FirstRows } from "../datasets/Preview";
import { ReadDifferently, RefusedReading } from "../datasets/ReadControls";
import { FORMATS } from "../datasets/Uploader";
import { bytes, namesIn } from "../format/text";
import { Checkbox, Field } from "../kit/controls";
import { DropZone, nameOfFiles } from "../kit/DropZone";
import { Card } from "../kit/page";
import { Loading, Refusal, Warnings } from "../kit/states";
import { useShownModel } from "./ModelPage";
import { nameOf } from "./ModelsPage";

const SHOWN_ROWS = 20;
const SHOWN_BYTES = 1 << 20;

/** Either files with their read options, or a dataset. */
interface Source {
  files: File[];
  options: ReadOptions;
  dataset?: string;
}

async function score(
  model: string,
  { files, options, dataset }: Source,
  extras: object,
  onProgress: (share: number) => void,
) {
  const query = { ...(dataset ? { dataset } : { filename: nameOfFiles(files), ...options }), ...extras };
  const { body, header } = await postFiles(`/models/${model}/batch-predict`, query, files, onProgress);
  const lines = csvParseRows(await body.slice(0, SHOWN_BYTES).text());
  // The slice may end within a row.
  const [columns = [], ...rows] = body.size > SHOWN_BYTES ? lines.slice(0, -1) : lines;
  const warnings: string[] = JSON.parse(header("Boostyard-Warnings") ?? "[]");
  return { csv: body, columns, rows: rows.slice(0, SHOWN_ROWS), warnings };
}

export function ScoreTab() {
  const { model } = useShownModel();
  const [source, setSource] = useState<Source>({ files: [], options: {} });
  const [keep, setKeep] = useState("");
  const [contributions, setContributions] = useState(false);
  const [share, setShare] = useState(0);
  const scoring = useMutation({
    mutationFn: (chosen: Source) => score(model.id, chosen, { keep: namesIn(keep), contributions }, setShare),
    onMutate: (chosen) => {
      setSource(chosen);
      setShare(0);
    },
    gcTime: 0,
  });
  const { data: scored, error, isPending, reset } = scoring;
  const { dataset } = useDataset(source.dataset ?? "");
  const hasFiles = source.files.length > 0;
  const reading = {
    name: nameOfFiles(source.files),
    options: source.options,
    isPending,
    read: (options: ReadOptions) => scoring.mutateAsync({ ...source, options }),
  };
  const name = dataset?.filename ?? source.files[0]?.name ?? "rows";
  return (
    <>
      <div className="card card-body stack">
        <DropZone
          label="Drop a file to score"
          hint={`${FORMATS} It is not kept.`}
          sending={isPending && hasFiles ? { files: source.files, share } : undefined}
          onFiles={(files) => scoring.mutate({ files, options: {} })}
        />
        <div className="fields wide">
          <DatasetField
            label="Or score a dataset"
            none="Choose…"
            id={source.dataset ?? ""}
            onChange={(id) => {
              reset();
              (id ? scoring.mutate : setSource)({ files: [], options: {}, dataset: id });
            }}
          />
          <Field
            label="Columns to copy"
            placeholder="such as customer_id"
            help="They are written beside the predictions. Put commas between them."
            value={keep}
            onChange={(text) => {
              setKeep(text);
              reset();
            }}
          />
        </div>
        <Checkbox
          checked={contributions}
          onChange={(checked) => {
            setContributions(checked);
            reset();
          }}
        >
          Add each feature's SHAP contribution
        </Checkbox>
        {(hasFiles || source.dataset) && scoring.isIdle && (
          <div>
            <button type="button" className="button primary" onClick={() => scoring.mutate(source)}>
              Score {name} again
            </button>
          </div>
        )}
        {hasFiles ? <RefusedReading error={error} reading={reading} /> : <Refusal error={error} />}
      </div>
      {isPending && <Loading />}
      {scored && (
        <Card
          flush
          title="Predictions"
          note={`the first rows of ${name}`}
          tools={
            <>
              {hasFiles && <ReadDifferently reading={reading} />}
              <Save
                csv={scored.csv}
                name={`${name.replace(/\.\w+(\.gz)?$/, "")}-${nameOf(model)}-predictions.csv`}
              />
            </>
          }
        >
          {scored.warnings.length > 0 && (
            <div className="card-body stack">
              <Warnings warnings={scored.warnings} />
            </div>
          )}
          <FirstRows {...scored} />
        </Card>
      )}
    </>
  );
}

function Save({ csv, name }: { csv: Blob; name: string }) {
  const [address, setAddress] = useState<string>();
  useEffect(() => {
    const made = URL.createObjectURL(csv);
    setAddress(made);
    return () => URL.revokeObjectURL(made);
  }, [csv]);
  return (
    <a className="button primary" href={address} download={name}>
      <Download size={14} />
      Download all ({bytes(csv.size)})
    </a>
  );
}
