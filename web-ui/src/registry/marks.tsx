import "./registry.css";
import { Link } from "react-router";
import type { RegisteredModel, StoredModel } from "../api/types";

export const referenceOf = ({ name, version }: { name: string; version: number }) => `${name}@${version}`;

/** The aliases that point to a version. */
export const aliasesOf = ({ aliases }: RegisteredModel, version: number) =>
  Object.keys(aliases).filter((alias) => aliases[alias] === version);

export function Aliases({ aliases }: { aliases: string[] }) {
  return aliases.map((alias) => (
    <span key={alias} className="tag alias">
      {alias}
    </span>
  ));
}

export function VersionLink({ name, version, short }: { name: string; version: number; short?: boolean }) {
  const reference = referenceOf({ name, version });
  return <Link to={`/models/${reference}`}>{short ? `Version ${version}` : reference}</Link>;
}

/** The names under which a model is registered. */
export function Versions({ model }: { model: StoredModel }) {
  return (
    <span className="versions">
      {model.versions.map(({ name, version, aliases }) => (
        <span key={name}>
          <VersionLink name={name} version={version} /> <Aliases aliases={aliases} />
        </span>
      ))}
    </span>
  );
}
