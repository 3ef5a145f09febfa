import { DatasetField, useDataset } from "../datasets/DatasetField";
import { ReadingNotes } from "../datasets/ReadingNotes";
import { Uploader } from "../datasets/Uploader";
import { type JobData, stated } from "./draft";
import { listOf } from "./roles";

type Sets = NonNullable<JobData["evals"]>;

/** Each evaluation set of the job, or the place for a first one. */
export function ValidationSets({ data, onChange }: { data: JobData; onChange: (sets: Sets) => void }) {
  const sets = data.evals?.length ? data.evals : [{ name: "valid", dataset: "" }];
  return sets.map(({ name, dataset }, index) => (
    <ValidationSet
      key={name}
      label={sets.length > 1 ? `Validation dataset ${name}` : "Validation dataset"}
      id={dataset}
      data={data}
      onChange={(id) => onChange(sets.with(index, { name, dataset: id }).filter((set) => set.dataset))}
    />
  ));
}

function ValidationSet({
  label,
  id,
  data,
  onChange,
}: {
  label: string;
  id: string;
  data: JobData;
  onChange: (id: string) => void;
}) {
  const { dataset } = useDataset(id);
  // The job reads these rows with the training data's markers in any case.
  const { missing, default_missing } = useDataset(data.train).dataset?.read_options ?? {};
  return (
    <>
      <DatasetField label={label} none="None" help="Other rows to validate on." id={id} onChange={onChange} />
      <Uploader
        compact
        label="Drop a validation file here"
        options={stated({ missing, default_missing })}
        onUploaded={onChange}
      />
      {dataset && <ReadingNotes key={id} dataset={dataset} ignored={listOf(data.ignore)} onRead={onChange} />}
    </>
  );
}
