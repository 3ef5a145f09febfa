import { Link } from "react-router";
import { DatasetLink, shortId } from "../datasets/DatasetField";
import { typed } from "../format/text";
import { Card, Facts } from "../kit/page";
import { useShownModel } from "./ModelPage";

/** What a model was made from. It stays when the job, the dataset or the earlier model is deleted. */
export function Lineage() {
  const { model, dataset, hasJob } = useShownModel();
  const { job, continued_from: earlier } = model;
  const code = (text?: string | null) => text && <code>{text}</code>;
  return (
    <Card title="Lineage">
      <Facts
        facts={[
          [
            "Made by",
            hasJob ? (
              <Link key="" to={`/jobs/${job}`}>
                {job}
              </Link>
            ) : (
              (job ?? "An import")
            ),
          ],
          [
            "Trained on",
            dataset ? <DatasetLink key="" id={dataset} name={model.dataset_name} /> : model.dataset_name,
          ],
          ["Data's hash", code(model.dataset_hash)],
          ["Predicts", typed(model.label)],
          [
            "Continues",
            earlier && (
              <Link key="" to={`/models/${earlier}`}>
                {model.continued_from_version ?? shortId(earlier)}
              </Link>
            ),
          ],
          ["Id", code(model.id)],
          ["File's hash", code(model.content_hash)],
        ]}
      />
    </Card>
  );
}
