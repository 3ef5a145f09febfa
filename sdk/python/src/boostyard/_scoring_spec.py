"""Turns the arguments of batch scoring into a job's spec, and uploads its data on the way."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict

from boostyard._columns import clean, is_sparse
from boostyard._datasets import JobInputs, is_in_memory, listed
from boostyard._hist_config import Data
from boostyard._http import segment
from boostyard._model import Model
from boostyard._model_storage import reference_of
from boostyard._prediction_options import Rounds, spell
from boostyard._submission import resources_spec


class ScoringKeywords(TypedDict, total=False):
    """How a table is scored. Those of `Model.predict` mean the same, and may be combined.

    Attributes:
        destination: A folder without files, as an absolute path of the agents' or an s3:// URI.
            Without it, the service stores the parts for download.
        keep: Columns to copy to the output as text, such as an id.
    """

    destination: str | os.PathLike[str] | None
    format: Literal["parquet", "csv"] | None
    keep: str | Sequence[str] | None
    rows_per_part: int | None
    output_margin: bool
    pred_leaf: bool
    pred_contribs: bool
    refuse_unseen: bool
    waive_base_margin: bool
    rounds: Rounds | None
    read_options: Mapping[str, Any] | None
    num_nodes: int | None
    resources_per_node: dict[str, Any] | None


def scoring_spec(
    model: Model | str, data: Data, given: ScoringKeywords, inputs: JobInputs
) -> dict[str, Any]:
    reference = reference_of(model, inputs.transport)
    if not isinstance(model, Model):
        # A wrong reference is better found before an upload.
        model = Model(inputs.transport, inputs.transport.get(f"/models/{segment(reference)}"))
    keep = [clean(name) for name in listed(given.get("keep") or [])]
    if is_in_memory(data) and not is_sparse(data):
        data = model._signature().to_send(data, keep)
        for name in set(keep) - data.keys():
            raise ValueError(f"keep has {name!r}, which is no column of the data")
    destination = given.get("destination")
    return {
        "num_nodes": given.get("num_nodes"),
        "resources_per_node": resources_spec(given.get("resources_per_node")),
        "scoring": {
            "model": reference,
            "format": given.get("format"),
            "destination": None if destination is None else os.fspath(destination),
            "keep": keep,
            "margins": given.get("output_margin"),
            "leaf_indices": given.get("pred_leaf"),
            "contributions": given.get("pred_contribs"),
            "waive_base_margin": given.get("waive_base_margin"),
            "refuse_unseen": given.get("refuse_unseen"),
            "rounds": spell(given.get("rounds")),
            "rows_per_part": given.get("rows_per_part"),
            "dataset": inputs.id_of(
                data, model._with_stored_markers(given.get("read_options")), {}
            ),
        },
    }


def folder_for_parts(folder: str | os.PathLike[str]) -> Path:
    """Whoever reads the folder as one table would take older parts for rows of this job."""
    path = Path(folder).expanduser().resolve()
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise FileExistsError(f"{path} exists; give a new or empty folder for the parts")
    return path
