import { CircleAlert, SearchX } from "lucide-react";
import { createBrowserRouter, Link, Navigate, useRouteError } from "react-router";
import { AgentsPage } from "../agents/AgentsPage";
import { ComparePage } from "../compare/ComparePage";
import { DatasetPage } from "../datasets/DatasetPage";
import { DatasetsPage } from "../datasets/DatasetsPage";
import { EvaluateTab } from "../evaluation/EvaluateTab";
import { ArtifactsTab } from "../job/ArtifactsTab";
import { JobPage } from "../job/JobPage";
import { OverviewTab } from "../job/OverviewTab";
import { SpecTab } from "../job/SpecTab";
import { JobsPage } from "../jobs/JobsPage";
import { Title } from "../kit/page";
import { Empty } from "../kit/states";
import { LogsTab } from "../logs/LogsTab";
import { ModelOverview } from "../models/ModelOverview";
import { ModelPage } from "../models/ModelPage";
import { ModelsPage } from "../models/ModelsPage";
import { PredictTab } from "../models/PredictTab";
import { ScoreTab } from "../models/ScoreTab";
import { TreesTab } from "../models/TreesTab";
import { NewJobPage } from "../new-job/NewJobPage";
import { CompareTab } from "../registry/CompareTab";
import { HistoryTab } from "../registry/HistoryTab";
import { RegisteredPage } from "../registry/RegisteredPage";
import { RegistryPage } from "../registry/RegistryPage";
import { VersionsTab } from "../registry/VersionsTab";
import { TrialsTab } from "../search/TrialsTab";
import { Shell } from "./Shell";
import { SignInPage } from "./SignInPage";

const toJobs = (
  <Link className="button" to="/jobs">
    Go to the jobs
  </Link>
);

function NoSuchPage() {
  return (
    <Empty icon={SearchX} title="There is no such page" action={toJobs}>
      <Title>Not found</Title>
      Check the address.
    </Empty>
  );
}

function Crash() {
  return (
    <Empty icon={CircleAlert} title="This page has a fault" action={toJobs}>
      {String(useRouteError())}
    </Empty>
  );
}

const pages = [
  { index: true, element: <Navigate to="/jobs" replace /> },
  { path: "jobs", Component: JobsPage },
  {
    path: "jobs/:name",
    Component: JobPage,
    children: [
      { index: true, Component: OverviewTab },
      { path: "trials", Component: TrialsTab },
      { path: "logs", Component: LogsTab },
      { path: "spec", Component: SpecTab },
      { path: "artifacts", Component: ArtifactsTab },
    ],
  },
  // Not below jobs/, where "new" and "compare" are names that a job may have.
  { path: "new-job", Component: NewJobPage },
  { path: "compare", Component: ComparePage },
  { path: "models", Component: ModelsPage },
  {
    path: "models/:reference",
    Component: ModelPage,
    children: [
      { index: true, Component: ModelOverview },
      { path: "trees", Component: TreesTab },
      { path: "predict", Component: PredictTab },
      { path: "evaluate", Component: EvaluateTab },
      { path: "score", Component: ScoreTab },
    ],
  },
  { path: "registry", Component: RegistryPage },
  {
    path: "registry/:name",
    Component: RegisteredPage,
    children: [
      { index: true, Component: VersionsTab },
      { path: "compare", Component: CompareTab },
      { path: "history", Component: HistoryTab },
    ],
  },
  { path: "datasets", Component: DatasetsPage },
  { path: "datasets/:id", Component: DatasetPage },
  { path: "agents", Component: AgentsPage },
  { path: "*", Component: NoSuchPage },
];

export const router = createBrowserRouter(
  [
    { path: "sign-in", Component: SignInPage },
    { Component: Shell, children: [{ ErrorBoundary: Crash, children: pages }] },
  ],
  { basename: "/ui" },
);
