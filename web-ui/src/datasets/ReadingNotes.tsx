import { useMutation, useQuery } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { api, read } from "../api/client";
import { descriptionQuery, queryClient } from "../api/queries";
import type { Dataset, ReadOptions } from "../api/types";
import { plural, sentence } from "../format/text";
import { Confirmed } from "../kit/dialogs";
import { useMayChange } from "../kit/hooks";
import { Notice } from "../kit/states";
import { Fixes, ReadDifferently, RefusedReading } from "./ReadControls";
import { NEW_DATASET } from "./Uploader";

/** By a dataset's id, those that were read again in this tab to make it. */
const earlierReadings = new Map<string, string[]>();

async function deleteEarlierReadings(dataset: string) {
  for (const id of earlierReadings.get(dataset) ?? []) {
    await read(api.DELETE("/api/v1/datasets/{id}", { params: { path: { id } } }));
    earlierReadings.set(dataset, earlierReadings.get(dataset)?.slice(1) ?? []);
  }
  await queryClient.invalidateQueries({ queryKey: ["datasets"] });
}

/** What the service says of how a dataset was read, and the ways to read it again as a new one. */
export function ReadingNotes(props: { dataset: Dataset; ignored?: string[]; onRead: (id: string) => void }) {
  const { id, filename, status, error, read_options } = props.dataset;
  const mayChange = useMayChange();
  const advice = useQuery({ ...descriptionQuery(id), enabled: status === "Ready" }).data?.advice ?? [];
  const reread = useMutation({
    mutationKey: NEW_DATASET,
    mutationFn: (query: object) =>
      read(api.POST("/api/v1/datasets/{id}/reread", { params: { path: { id }, query } })),
    onSuccess: (made) => {
      earlierReadings.set(made.id, [...(earlierReadings.get(id) ?? []), id]);
      void queryClient.invalidateQueries({ queryKey: ["datasets"] });
    },
  });
  const tidy = useMutation({ mutationFn: deleteEarlierReadings });
  const reading = {
    name: filename,
    options: read_options,
    isPending: reread.isPending,
    read: (options: ReadOptions) =>
      reread.mutateAsync(options, { onSuccess: (made) => props.onRead(made.id) }),
  };
  const earlier = plural(earlierReadings.get(id)?.length ?? 0, "earlier reading");
  return (
    <>
      {error && (
        <Notice tone="danger">
          {sentence(error.message)}
          {mayChange && <Fixes {...error} reading={reading} />}
        </Notice>
      )}
      {status === "Scanning" && (
        <Notice tone="info">Its rows are being read. The columns show once that is done.</Notice>
      )}
      {advice
        .filter(({ column }) => !column || !props.ignored?.includes(column))
        .map((note, index) => (
          <Notice key={index} tone={note.field ? "warning" : "info"}>
            {sentence(note.message)}
            {mayChange && <Fixes {...note} reading={reading} />}
          </Notice>
        ))}
      <RefusedReading
        error={reread.error}
        reading={{ ...reading, options: reread.variables ?? read_options }}
      />
      {mayChange && (
        <div className="toolbar">
          <ReadDifferently reading={reading} />
          {Boolean(earlierReadings.get(id)?.length) && (
            <Confirmed
              icon={Trash2}
              label={`Delete ${earlier}`}
              question={`Delete ${earlier} of ${filename}?`}
              confirm="Delete datasets"
              action={() => tidy.mutateAsync(id)}
            >
              Each reading is a dataset of its own. This one stays, and so do models that were trained on the
              others.
            </Confirmed>
          )}
          {reread.isPending && <span role="status">Reading {filename} again…</span>}
        </div>
      )}
    </>
  );
}
