import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { ApiError, api, read } from "../api/client";
import type { JobSpec, TrainingParameter } from "../api/types";
import { useSettled, useUrlState } from "../kit/hooks";
import { Card } from "../kit/page";
import { Refusal } from "../kit/states";
import { CodeStep } from "./CodeStep";
import { DataFacts } from "./DataFacts";
import { DataStep, useJobData } from "./DataStep";
import { isLocal, paramsOf, settingsOf, textsOf, withSettings } from "./draft";
import { ParameterFields } from "./ParameterFields";
import { RequestCard } from "./RequestCard";
import { RoundFields, SettingField, SizeFields } from "./SettingFields";

export function JobForm({ start, parameters }: { start: JobSpec; parameters: TrainingParameter[] }) {
  const navigate = useNavigate();
  const [address, changeAddress] = useUrlState();
  const [edited, setEdited] = useState(start.data?.train ? start.data : undefined);
  const [code, setCode] = useState(start.code);
  const [settings, setSettings] = useState(settingsOf(start));
  const [typedParams, setTypedParams] = useState(textsOf(start.params));

  const dataset = address.get("dataset") ?? start.data?.train ?? "";
  const { data, isBinary } = useJobData(dataset, edited);
  const texts =
    isBinary && !start.data?.train ? { objective: "binary:logistic", ...typedParams } : typedParams;
  const spec = withSettings({ ...start, data, code, params: paramsOf(texts) }, settings);

  const submit = useMutation({
    mutationFn: (body: JobSpec) => read(api.POST("/api/v1/jobs", { body })),
    onSuccess: (job) => navigate(`/jobs/${job.name}`),
  });
  // A refusal is about the request that was sent, and goes once that is edited.
  const refusal = JSON.stringify(submit.variables) === JSON.stringify(spec) ? submit.error : null;
  const refused = refusal instanceof ApiError ? refusal.field : undefined;
  const errors = {
    ...useParameterErrors(spec.params ?? {}),
    ...(refused && refusal && { [refused]: refusal.message }),
  };
  const ready = Boolean(data) || !start.data;
  const form = { settings, errors, onChange: setSettings };

  return (
    <form
      className="split"
      onSubmit={(event) => {
        event.preventDefault();
        submit.mutate(spec);
      }}
    >
      <div className="stack">
        {code && <CodeStep code={code} onChange={setCode} />}
        {data && isLocal(dataset) && (
          <Card title="Data" note="It lies at the agents, and is used as before.">
            <DataFacts data={data} />
          </Card>
        )}
        {start.data && !isLocal(dataset) && (
          <DataStep
            id={dataset}
            data={data}
            labelError={errors.label}
            onDataset={(id) => changeAddress({ dataset: id })}
            onChange={setEdited}
          />
        )}
        {data && (
          <>
            <Card title="Rounds and validation">
              <RoundFields {...form} data={data} onData={setEdited} />
            </Card>
            <Card title="Parameters" note="XGBoost's names and defaults">
              <ParameterFields
                parameters={parameters}
                texts={texts}
                errors={errors}
                onChange={(name, text) => setTypedParams({ ...typedParams, [name]: text })}
              />
            </Card>
          </>
        )}
        {ready && (
          <Card title="Machines">
            <SizeFields {...form} />
          </Card>
        )}
      </div>
      <div className="stack launch">
        <div className="card card-body stack">
          <SettingField {...form} name="name" label="Name" placeholder="made up if left empty" />
          {refused !== "name" && <Refusal error={refusal} />}
          <button type="submit" className="button primary" disabled={!ready || submit.isPending}>
            <Play size={14} />
            Start job
          </button>
          {!ready && (
            <p className="help">Choose the data first. The rest has defaults, which you can then change.</p>
          )}
        </div>
        {ready && <RequestCard spec={spec} />}
      </div>
    </form>
  );
}

/** The service checks the values as they are typed, so that the form has no rules of its own. */
function useParameterErrors(params: Record<string, unknown>): Record<string, string> {
  const settled = useSettled(JSON.stringify(params), 300);
  const check = useQuery({
    queryKey: ["parameters", "check", settled],
    queryFn: () => read(api.POST("/api/v1/parameters/check", { body: { params: JSON.parse(settled) } })),
    placeholderData: keepPreviousData,
    staleTime: Number.POSITIVE_INFINITY,
  });
  return check.data?.errors ?? {};
}
