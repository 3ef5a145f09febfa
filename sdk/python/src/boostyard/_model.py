"""A trained model."""

from __future__ import annotations

import contextlib
import dataclasses
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from boostyard._datasets import listed
from boostyard._errors import BoostyardError
from boostyard._explaining import PartialDependence
from boostyard._hist_config import Data
from boostyard._http import Transport, segment
from boostyard._local.models import ModelFile
from boostyard._local.predictor import LocalPredictor
from boostyard._model_file import Signature, signature_of
from boostyard._prediction_options import Kind, PredictionOptions, Rounds
from boostyard._records import Lineage, lineage_from
from boostyard._service_predictor import ServicePredictor, import_file

if TYPE_CHECKING:
    import pandas as pd
    import xgboost

_KINDS: tuple[Kind, ...] = ("margin", "leaf", "contributions", "interactions", "value")


class Model:
    """Get one from `train`, from `load_model` or from a `TrainerClient`.

    It predicts at the service, if one is configured or running, or else in the local engine. Its
    pickle holds the model's file and no token. A service that lacks the model is sent that file.
    """

    _is_temporary = False
    """Whether the service holds it only for a while after each use. See `make_temporary`."""

    _known_local_file: ModelFile | None = None

    def __init__(
        self, transport: Transport, description: Mapping[str, Any], file: bytes | None = None
    ) -> None:
        self._transport = transport
        self._description = dict(description)
        self._file = file
        self._is_temporary = self._description.pop("is_unstored", False)
        self._known_signature: Signature | None = None

    def __repr__(self) -> str:
        versions = ", ".join(f"{name}@{number}" for name, number in self.versions.items())
        known_as = versions or self._description["id"]
        return f"<{type(self).__name__} {known_as}: {self.rounds} rounds>"

    def __getstate__(self) -> dict[str, Any]:
        self._json()
        # Whoever loads it may have a token that can predict, but not import a temporary model.
        with contextlib.suppress(BoostyardError, TimeoutError):
            self._keep(Transport(dataclasses.replace(self._transport.config, retry_seconds=0)))
        transport = Transport(self._transport.config)
        return {
            **vars(self),
            "_transport": transport,
            "_known_signature": None,
            "_known_local_file": None,
        }

    @property
    def id(self) -> str:
        """Reading it makes the service keep a model that scikit-learn fitted in a search."""
        self._keep(self._transport)
        return str(self._description["id"])

    @property
    def already_stored(self) -> bool:
        """Whether `import_model` found it stored. If so, others may be using it."""
        return bool(self._description.get("already_stored"))

    @property
    def versions(self) -> dict[str, int]:
        """Its number under each registered name, as of when it was fetched."""
        return {each["name"]: each["version"] for each in self._description.get("versions", [])}

    @property
    def lineage(self) -> Lineage:
        return lineage_from(self._description)

    @property
    def job(self) -> str | None:
        """The name of the job that trained it; None if it was imported."""
        name: str | None = self._description["job"]
        return name

    @property
    def params(self) -> dict[str, Any]:
        return dict(self._described("params"))

    @property
    def rounds(self) -> int:
        return int(self._described("rounds"))

    @property
    def best_iteration(self) -> int | None:
        """The best round under early stopping, from 0."""
        best: int | None = self._described("best_iteration")
        return best

    @property
    def scores(self) -> dict[str, dict[str, float | None]]:
        """By set and metric, the value at the best round, or else at the last."""
        return dict(self._description["metrics"])

    @property
    def feature_names(self) -> list[str]:
        return list(self._signature().features)

    @property
    def categories(self) -> dict[str, list[str] | list[int]]:
        """Those of each categorical feature, in the order of their codes."""
        return dict(self._signature().categories)

    @property
    def classes(self) -> list[str] | None:
        """The labels in the order of the outputs, unless they were 0, 1, 2 and so on."""
        return self._signature().classes

    def importance(self, kind: str = "gain") -> dict[str, float]:
        """XGBoost's weight, gain, cover, total_gain or total_cover, of the features in use."""
        self._describe_fully()
        kinds = self._description["importances"]
        if kind not in kinds:
            raise ValueError(f"there is no importance {kind!r}; choose from {', '.join(kinds)}")
        return dict(kinds[kind])

    def predict(
        self,
        data: Data,
        *,
        output_margin: bool = False,
        pred_leaf: bool = False,
        pred_contribs: bool = False,
        pred_interactions: bool = False,
        refuse_unseen: bool = False,
        waive_base_margin: bool = False,
        rounds: Rounds | None = None,
        read_options: Mapping[str, Any] | None = None,
    ) -> NDArray[np.float32]:
        """Gives what XGBoost's `Booster.predict` does, in the same shapes.

        Columns match by name, or those of an array by position. An unseen category counts as
        missing, with a warning, or is an error with `refuse_unseen`. `rounds` is "best", "all", a
        number of first rounds, or XGBoost's `iteration_range`; by default it is as in the tool that
        saved the model. `pred_interactions` needs data in memory.
        """
        if output_margin + pred_leaf + pred_contribs + pred_interactions > 1:
            raise ValueError(
                "choose one of output_margin, pred_leaf, pred_contribs and pred_interactions"
            )
        asked = [output_margin, pred_leaf, pred_contribs, pred_interactions, True].index(True)
        options = PredictionOptions(refuse_unseen, waive_base_margin, rounds)
        return self._predictor().predict(data, read_options, _KINDS[asked], options)

    def predict_labels(
        self,
        data: Data,
        *,
        rounds: Rounds | None = None,
        read_options: Mapping[str, Any] | None = None,
    ) -> NDArray[Any]:
        """Each row's likeliest class: integers or booleans if all are, or else text."""
        return self._predictor().labels(data, read_options, PredictionOptions(rounds=rounds))

    def partial_dependence(
        self,
        data: Data,
        features: str | int | Sequence[str | int],
        *,
        values: Mapping[Any, Iterable[Any]] | None = None,
        points: int | None = None,
        sample: int | None = None,
        output_margin: bool = False,
        refuse_unseen: bool = False,
        waive_base_margin: bool = False,
        rounds: Rounds | None = None,
    ) -> PartialDependence:
        """The mean prediction as one feature or two vary, while each row keeps its other values.

        Args:
            data: A table in memory, or a dataset.
            features: By name or position.
            values: By feature, the values that it takes; by default they are chosen from the rows.
            points: The most values to choose for a number: 100 for one feature, 20 each for two.
            sample: How many rows to average, from all through the data; 1,000 by default.
        """
        fields = {"points": points, "margins": output_margin}
        options = PredictionOptions(refuse_unseen, waive_base_margin, rounds)
        return self._predictor().partial_dependence(
            data, sample, features, values or {}, fields, options
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a file that XGBoost loads: JSON if the name ends in .json, or else UBJSON."""
        file = Path(path).expanduser()
        if file.suffix == ".json":
            file.write_bytes(self._json())
        else:
            self._predictor().save_ubjson(file)

    def to_xgboost(self) -> xgboost.Booster:
        """The model in stock XGBoost. Give that a frame through `cast`."""
        import xgboost

        booster = xgboost.Booster(model_file=bytearray(self._json()))
        if not self._signature().is_named:
            # Or it would refuse the arrays that it was trained on.
            booster.feature_names = None
        return booster

    def cast(self, data: Data) -> pd.DataFrame:
        """The model's features in order, as XGBoost needs them.

        Categorical ones get the model's categories, and an unseen category becomes missing. Dates
        and durations become days, and the markers of missing values NaN.
        """
        return self._signature().cast(data)

    def _is_local(self) -> bool:
        return self._file is not None and self._transport.is_local()

    def _predictor(self) -> LocalPredictor | ServicePredictor:
        return LocalPredictor(self) if self._is_local() else ServicePredictor(self)

    def _local_file(self) -> ModelFile:
        if self._known_local_file is None:
            self._known_local_file = ModelFile(self._json())
        return self._known_local_file

    def _json(self) -> bytes:
        if self._file is None:
            self._file = self._transport.read(f"{self._route()}/file")
        return self._file

    def _signature(self) -> Signature:
        if self._known_signature is None:
            self._known_signature = signature_of(self._json(), self._stored_options())
        return self._known_signature

    def _stored_options(self) -> dict[str, Any]:
        return self._description.get("read_options") or {}

    def _with_stored_markers(self, read_options: Mapping[str, Any] | None) -> dict[str, Any]:
        """A file without a signature loses them where a pickle imports it, and on a Dask worker."""
        options = dict(read_options or {})
        if self._stored_options().get("missing") and not self._signature().is_recorded:
            options["missing"] = [*self._signature().missing, *listed(options.get("missing", []))]
        return options

    def _described(self, key: str) -> Any:
        if key not in self._description:
            self._describe_fully()
        return self._description[key]

    def _describe_fully(self) -> None:
        """Lists, and a model that no service has, lack what needs the model's file to be read."""
        if not self._description["importances"]:
            found = self._predictor().describe()
            read = {key: found[key] for key in ("importances", "default_rounds")}
            self._description = found | self._description | read

    def _keep(self, transport: Transport) -> None:
        if self._is_temporary and not transport.is_local():
            self._description["id"] = import_file(transport, self._json())["id"]
            self._is_temporary = False

    def _route(self) -> str:
        return f"/models/{segment(self._description['id'])}"
