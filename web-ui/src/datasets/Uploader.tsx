import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { jsonOf, postFiles } from "../api/client";
import { queryClient } from "../api/queries";
import type { Dataset, ReadOptions } from "../api/types";
import { DropZone, nameOfFiles } from "../kit/DropZone";
import { RefusedReading } from "./ReadControls";

/** The key of whatever is about to make a dataset. */
export const NEW_DATASET = ["new dataset"];

export const FORMATS = "CSV, TSV, Parquet or LIBSVM. Several files are the parts of one table.";

/** Makes a dataset of files. If they are refused, they can be sent again with read options. */
export function Uploader(props: {
  label?: string;
  compact?: boolean;
  options?: ReadOptions;
  onUploaded: (id: string) => void;
}) {
  const [share, setShare] = useState(0);
  const [last, setLast] = useState<{ files: File[]; options: ReadOptions; error: Error }>();
  const upload = useMutation({
    mutationKey: NEW_DATASET,
    mutationFn: ({ files, options }: { files: File[]; options: ReadOptions }) =>
      postFiles("/datasets", { filename: nameOfFiles(files), ...options }, files, setShare).then(
        jsonOf<Dataset>,
      ),
    onMutate: () => setShare(0),
    onError: (error, sent) => setLast({ ...sent, error }),
    onSuccess: () => {
      setLast(undefined);
      void queryClient.invalidateQueries({ queryKey: ["datasets"] });
    },
  });
  // Unlike the mutation's own callbacks, this one is not called once the user has left the page.
  const send = (files: File[], options: ReadOptions) =>
    upload.mutateAsync({ files, options }, { onSuccess: ({ id }) => props.onUploaded(id) });
  return (
    <>
      <DropZone
        label={props.label ?? "Drop a file here, or choose one"}
        hint={FORMATS}
        compact={props.compact}
        sending={upload.isPending ? { files: upload.variables.files, share } : undefined}
        onFiles={(files) => send(files, props.options ?? {}).catch(() => undefined)}
      />
      {last && (
        <RefusedReading
          error={last.error}
          reading={{
            name: nameOfFiles(last.files),
            options: last.options,
            isPending: upload.isPending,
            read: (options) => send(last.files, options),
          }}
        />
      )}
    </>
  );
}
