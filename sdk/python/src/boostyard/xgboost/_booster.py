"""`Booster`: a model, with XGBoost's methods."""

from __future__ import annotations

import copy
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from boostyard._model import Model
from boostyard._prediction_options import Kind
from boostyard.xgboost import _parameters, _prediction, _summaries
from boostyard.xgboost._conversion import features_of, floats_of
from boostyard.xgboost._dmatrix import DMatrix, checked_names, checked_types
from boostyard.xgboost._document import Document, parse
from boostyard.xgboost._dumps import DotStyle, Dump, FeatureMap, read_feature_map
from boostyard.xgboost._errors import XGBoostError, unsupported
from boostyard.xgboost._features import Categories, Features
from boostyard.xgboost._learner import Learner
from boostyard.xgboost._signatures import also_positional

if TYPE_CHECKING:
    import pandas as pd

FileName = str | os.PathLike[str]
Function = Callable[[NDArray[np.float32], DMatrix], Any]
"""An objective or a metric, which gets the predictions for a matrix."""


class Booster:
    """Trees, with the parameters for training more. Get one from `train`, or from `model_file`.

    `cache` lists the matrices that `update` and `eval_set` will be given.
    """

    def __init__(
        self,
        params: _parameters.Given | None = None,
        cache: Sequence[DMatrix] | None = None,
        model_file: Any = None,
    ) -> None:
        self._learner = Learner(cache or ())
        self._attributes: dict[str, str] = {}
        self._names: list[str] | None = None
        self._types: list[str] | None = None
        if isinstance(model_file, Booster):
            vars(self).update(vars(model_file.copy()))
            self._learner.watched = list(cache or ())
        elif model_file is not None:
            self.load_model(model_file)
        self.set_param(params or {})
        for matrix in cache or ():
            self._adopt(matrix)

    def __repr__(self) -> str:
        return f"<Booster: {self.num_boosted_rounds()} rounds>"

    def __setstate__(self, state: dict[str, Any]) -> None:
        # After stand_in, XGBoost's pickles name this class.
        if "handle" in state:
            raise unsupported("XGBoost's pickles", "load it in XGBoost, and call save_model")
        vars(self).update(state)

    def __copy__(self) -> Booster:
        twin = object.__new__(type(self))
        vars(twin).update({name: copy.copy(value) for name, value in vars(self).items()})
        return twin

    def __deepcopy__(self, memo: Any) -> Booster:
        return self.__copy__()

    def copy(self) -> Booster:
        return self.__copy__()

    def reset(self) -> Booster:
        """Frees the training data."""
        self._learner.release()
        return self

    def __getitem__(self, val: Any) -> Booster:
        """A model of some of the rounds. A slice that ends at 0 runs to the last, as in XGBoost."""
        if isinstance(val, (int, np.integer)):
            start, stop, step = int(val), int(val) + 1, 1
        elif isinstance(val, slice) or val is ...:
            ends = (None,) * 3 if val is ... else (val.start, val.stop, val.step)
            start, stop, step = (0 if each in (None, ...) else int(each) for each in ends)
        else:
            raise TypeError(f"a booster's index is a round or a slice, not {val!r}")
        document = self._trained()
        stop = stop or document.rounds
        if start < 0 or stop > document.rounds or start >= document.rounds:
            raise IndexError(f"{val} is out of range for a model of {document.rounds} rounds")
        if stop <= start or step < 0:
            raise ValueError(f"{val} has no rounds in ascending order")
        part = self.copy()
        part._learner.replace(document.with_rounds(range(start, stop, step or 1)))
        part.set_attr(best_iteration=None, best_score=None)
        return part

    def __iter__(self) -> Iterator[Booster]:
        return (self[at] for at in range(self.num_boosted_rounds()))

    def attr(self, key: str) -> str | None:
        return self._attributes.get(key)

    def attributes(self) -> dict[str, str]:
        return dict(self._attributes)

    def set_attr(self, **kwargs: Any) -> None:
        """Values are stored as text in the model's file. None removes one."""
        merged = self._attributes | kwargs
        self._attributes = {key: str(value) for key, value in merged.items() if value is not None}

    @property
    def best_iteration(self) -> int:
        return int(self._of_early_stopping("best_iteration"))

    @best_iteration.setter
    def best_iteration(self, iteration: int) -> None:
        self.set_attr(best_iteration=iteration)

    @property
    def best_score(self) -> float:
        return float(self._of_early_stopping("best_score"))

    @best_score.setter
    def best_score(self, score: float) -> None:
        self.set_attr(best_score=score)

    @property
    def feature_names(self) -> list[str] | None:
        return copy.copy(self._names)

    @feature_names.setter
    def feature_names(self, names: Sequence[str] | None) -> None:
        self._names = checked_names(names, self.num_features() or None)

    @property
    def feature_types(self) -> list[str] | None:
        return copy.copy(self._types)

    @feature_types.setter
    def feature_types(self, types: Sequence[str] | None) -> None:
        self._types = checked_types(types, self.num_features() or None)

    def get_categories(self, export_to_arrow: bool = False) -> Categories:
        return Categories(self.num_features(), self._names, self._trained().categories)

    def num_boosted_rounds(self) -> int:
        return self._learner.rounds

    def num_features(self) -> int:
        document = self._learner.document()
        return (
            document.features
            if document
            else max((m.num_col() for m in self._learner.watched), default=0)
        )

    def set_param(self, params: _parameters.Given | str, value: Any = None) -> None:
        """Takes a dict, a list of pairs, or one name and its value."""
        given = _parameters.pairs_of({params: value} if isinstance(params, str) else params)
        names = {name for name, _ in given}
        before = self._learner.parameters
        if names & {"eval_metric", "disable_default_eval_metric"}:
            before = self._learner.with_default_metric()
        after = _parameters.merged(before, given)
        if after.get("objective") != before.get("objective"):
            document = self._learner.document()
            if document and document.objective != after["objective"]:
                raise unsupported(
                    f"changing the objective from {document.objective} to {after['objective']}",
                    "start a new model from this one's margins, as base_margin",
                )
        if after.get("base_score") != before.get("base_score") and (
            document := self._learner.document()
        ):
            self._learner.replace(document.with_intercept(after["base_score"]))
        self._learner.parameters = after
        self._learner.pending = self._learner.pending | names

    def save_config(self) -> str:
        """The parameters as JSON, in XGBoost's layout."""
        self._learner.configure()
        return _parameters.to_config(self._learner.with_default_metric(), self._learner.document())

    def load_config(self, config: str) -> None:
        given = _parameters.from_config(config)
        self._learner.parameters, self._learner.has_used_default_metric = {}, False
        self.set_param(given)
        self._learner.pending = set()

    def update(self, dtrain: DMatrix, iteration: int, fobj: Function | None = None) -> None:
        """Trains the next round, with `fobj(margins, dtrain)` as its objective if that is given."""
        self._adopt(dtrain)
        self._learner.step(dtrain, None if fobj is None else lambda margins: fobj(margins, dtrain))

    @also_positional
    def boost(
        self,
        dtrain: DMatrix,
        iteration: int,
        *,
        grad: Any = None,
        hess: Any = None,
        fobj: Function | None = None,
    ) -> None:
        """Trains the next round on these gradients and hessians, or on those that `fobj` gives."""
        if (grad is None, hess is None) != (fobj is not None,) * 2:
            raise ValueError("give either grad and hess, or fobj")
        self.update(dtrain, iteration, fobj or (lambda _margins, _matrix: (grad, hess)))

    def eval_set(
        self,
        evals: Sequence[tuple[DMatrix, str]],
        iteration: int = 0,
        feval: Function | None = None,
        output_margin: bool = True,
    ) -> str:
        """A line such as `[0]<tab>valid-rmse:0.5`."""
        scores = self._scores(evals, feval, output_margin)
        cells = [f"{name}-{metric}:{score:.17f}" for name, metric, score in scores]
        return "\t".join([f"[{iteration}]", *cells])

    def eval(self, data: DMatrix, name: str = "eval", iteration: int = 0) -> str:
        return self.eval_set([(data, name)], iteration)

    @also_positional
    def predict(
        self,
        data: DMatrix,
        *,
        output_margin: bool = False,
        pred_leaf: bool = False,
        pred_contribs: bool = False,
        approx_contribs: bool = False,
        pred_interactions: bool = False,
        validate_features: bool = True,
        training: bool = False,
        iteration_range: Sequence[int] = (0, 0),
        strict_shape: bool = False,
    ) -> NDArray[np.float32]:
        """With all rounds unless `iteration_range` says otherwise, even after early stopping."""
        _require_matrix(data)
        if validate_features:
            self._check_names(data._features)
        if pred_leaf + pred_contribs + pred_interactions > 1:
            raise ValueError("choose one of pred_leaf, pred_contribs and pred_interactions")
        if approx_contribs and pred_interactions:
            raise unsupported("approx_contribs with pred_interactions", "ask for the exact ones")
        parameters = self._learner.parameters
        if training and (
            float(parameters.get("rate_drop", 0)) or _parameters.is_true(parameters.get("one_drop"))
        ):
            raise unsupported("predicting with dart's dropout", "give update an objective as fobj")
        kind: Kind = "margin" if output_margin else "value"
        if pred_leaf or pred_contribs or pred_interactions:
            kind = "leaf" if pred_leaf else "contributions" if pred_contribs else "interactions"
        elif not any(iteration_range):
            kept = self._learner.kept_outputs(data, output_margin)
            if kept is not None:
                return _prediction.in_shape(kept, None, kind, strict_shape)
        margins = data._info.get("base_margin")
        is_rough = approx_contribs and pred_contribs
        return self._predict(data._features, kind, iteration_range, margins, strict_shape, is_rough)

    @also_positional
    def inplace_predict(
        self,
        data: Any,
        *,
        iteration_range: Sequence[int] = (0, 0),
        predict_type: str = "value",
        missing: float | None = np.nan,
        validate_features: bool = True,
        base_margin: Any = None,
        strict_shape: bool = False,
    ) -> NDArray[np.float32]:
        """Predicts a "value" or a "margin" for each row of an array, a frame or a sparse matrix."""
        if predict_type not in ("value", "margin"):
            raise ValueError(f"predict_type is {predict_type!r}; choose 'value' or 'margin'")
        if isinstance(data, DMatrix):
            raise TypeError("inplace_predict takes no DMatrix; give that to predict")
        features = features_of(data, missing, True, takes_inf=True)
        if validate_features and features.names is not None:
            self._check_names(features)
        margins = None if base_margin is None else floats_of(base_margin, "base_margin")
        kind: Kind = "margin" if predict_type == "margin" else "value"
        return self._predict(features, kind, iteration_range, margins, strict_shape)

    def save_model(self, fname: FileName) -> None:
        """Writes a file that XGBoost loads: JSON if the name ends in .json, or else UBJSON."""
        path = Path(fname).expanduser()
        path.write_bytes(self.save_raw("json" if path.suffix.lower() == ".json" else "ubj"))

    def save_raw(self, raw_format: str = "ubj") -> bytearray:
        if raw_format not in ("ubj", "json"):
            raise unsupported(f"raw_format={raw_format!r}", "choose 'ubj' or 'json'")
        document = self._trained().with_learner(
            attributes=dict(sorted(self._attributes.items())),
            feature_names=self._names or [],
            feature_types=self._types or [],
        )
        return bytearray(document.json() if raw_format == "json" else document.ubjson())

    def load_model(self, fname: Any) -> None:
        """From a path, the bytes of a file, a `boostyard.Model` or a booster of XGBoost's own."""
        document = parse(_bytes_of(fname))
        learner = document.learner
        self._attributes = dict(learner.get("attributes", {}))
        self._names = learner.get("feature_names") or None
        self._types = learner.get("feature_types") or None
        if self._names == [f"f{at}" for at in range(len(self._names or []))] and self.attr(
            "boostyard_signature"
        ):
            # The engine gives these names to the columns of an array.
            self._names = None
        kept = dict(self._learner.with_default_metric())
        dropped = {name: kept.pop(name) for name in _parameters.OF_MODELS & kept.keys()}
        self._learner.replace(document.without_attributes())
        self._learner.parameters = kept
        # XGBoost has not applied these yet, so they hold for the new model.
        pending, self._learner.pending = self._learner.pending, set()
        self.set_param({name: dropped[name] for name in pending & dropped.keys()})

    def dump_model(
        self, fout: Any, fmap: FileName = "", with_stats: bool = False, dump_format: str = "text"
    ) -> None:
        """Writes `get_dump` to a path or an open file."""
        trees = self.get_dump(fmap, with_stats, dump_format)
        if dump_format == "json":
            text = "[\n" + ",\n".join(trees) + "\n]"
        else:
            text = "".join(f"booster[{number}]:\n{tree}" for number, tree in enumerate(trees))
        if isinstance(fout, (str, os.PathLike)):
            Path(fout).expanduser().write_text(text, "utf-8")
        else:
            fout.write(text)

    def get_dump(
        self, fmap: FileName = "", with_stats: bool = False, dump_format: str = "text"
    ) -> list[str]:
        """Each tree as "text", "json" or "dot". `fmap` is a file of feature names and types."""
        writers = {"text": Dump.text, "json": Dump.json, "dot": lambda tree: tree.dot(DotStyle())}
        if dump_format not in writers:
            raise XGBoostError(f"dump_format is {dump_format!r}; choose from {', '.join(writers)}")
        features = self._feature_map(fmap)
        write: Any = writers[dump_format]
        return [write(Dump(tree, features, with_stats)) for tree in self._trained().trees]

    def get_fscore(self, fmap: FileName = "") -> dict[str, float]:
        return self.get_score(fmap)

    def get_score(self, fmap: FileName = "", importance_type: str = "weight") -> dict[str, float]:
        """The weight, gain, cover, total_gain or total_cover of each feature that a split uses."""
        features = self._feature_map(fmap)
        scores = _summaries.importances(self._trained(), importance_type)
        return {features.name(feature): score for feature, score in scores.items()}

    def trees_to_dataframe(self, fmap: FileName = "") -> pd.DataFrame:
        return _summaries.node_frame(self._trained(), self._feature_map(fmap))

    def get_split_value_histogram(
        self, feature: str, fmap: FileName = "", bins: int | None = None, as_pandas: bool = True
    ) -> Any:
        rows = _summaries.threshold_histogram(
            self._trained(), self._feature_map(fmap), feature, bins
        )
        if not as_pandas:
            return rows
        import pandas as pd

        return pd.DataFrame(rows, columns=["SplitValue", "Count"])

    def _trained(self) -> Document:
        document = self._learner.document()
        if document is None:
            raise XGBoostError("the booster has no model yet; train it, or call load_model")
        return document

    def _feature_map(self, fmap: FileName) -> FeatureMap:
        return read_feature_map(fmap) if fmap else FeatureMap(self._names or [], self._types or [])

    def _of_early_stopping(self, name: str) -> str:
        if name not in self._attributes:
            raise AttributeError(f"{name} is only defined when early stopping is used")
        return self._attributes[name]

    def _adopt(self, matrix: DMatrix) -> None:
        """The first matrix with names and types gives them to the model."""
        _require_matrix(matrix)
        self._names = self._names or matrix._features.names
        self._types = self._types or matrix._features.types
        self._check_names(matrix._features)

    def _check_names(self, features: Features) -> None:
        if self._names is None or features.names == self._names:
            return
        if features.names is None:
            raise ValueError(
                f"data did not contain feature names; the model has {self._names[:10]}"
            )
        absent = [name for name in self._names if name not in features.names]
        extra = [name for name in features.names if name not in self._names]
        faults = [f"the data lacks {absent[:10]}"] * bool(absent)
        faults += [f"the model lacks {extra[:10]}"] * bool(extra)
        advice = " and ".join(faults) or "put the columns in the order of feature_names"
        raise ValueError(f"feature_names mismatch: {advice}")

    def _scores(
        self, evals: Sequence[tuple[DMatrix, str]], metric: Function | None, output_margin: bool
    ) -> list[tuple[str, str, Any]]:
        """Each set's name, a metric's name and its value. All built-in metrics come first."""
        learner = self._learner
        learner.configure()
        if _parameters.has_metric(learner.parameters) and not learner.parameters.get("eval_metric"):
            learner.has_used_default_metric = True
        scores: list[tuple[str, str, Any]] = []
        for matrix, name in evals:
            self._adopt(matrix)
            scores += [(name, *score) for score in learner.scores(matrix).items()]
        for matrix, name in evals if metric else ():
            assert metric is not None
            given = metric(self.predict(matrix, output_margin=output_margin), matrix)
            # XGBoost keeps six decimals, which decides when it stops early.
            for title, value in given if isinstance(given, list) else [given]:
                scores.append((name, title, round(float(value), 6)))
        return scores

    def _predict(
        self,
        features: Features,
        kind: Kind,
        iteration_range: Sequence[int],
        base_margin: NDArray[np.float32] | None,
        is_strict: bool,
        is_approximate: bool = False,
    ) -> NDArray[np.float32]:
        learner = self._learner
        learner.configure()
        if learner.document() is None and learner.watched:
            document = learner.without_trees(learner.watched[0], estimates_intercept=False)
        else:
            document = self._trained()
        rounds = _prediction.round_range(document, iteration_range)
        if rounds[0] == rounds[1]:
            document, rounds = document.with_rounds([]), (0, 0)
        model = learner.engine_model(document, takes_base_margin=base_margin is not None)
        if is_approximate:
            values = _prediction.approximate_contributions(
                document, model, features, rounds, base_margin
            )
        else:
            values = _prediction.predict(document, model, features, kind, rounds, base_margin)
        return _prediction.in_shape(values, document, kind, is_strict)


def booster_of(model: Any) -> Booster:
    """Of an estimator, or of anything that `Booster.load_model` takes."""
    if hasattr(model, "_fitted_booster"):
        model = model._fitted_booster()
    elif hasattr(model, "get_booster"):
        model = model.get_booster()
    return model if isinstance(model, Booster) else Booster(model_file=model)


def _require_matrix(data: Any) -> None:
    if not isinstance(data, DMatrix):
        kind = f"{type(data).__module__}.{type(data).__name__}"
        raise TypeError(f"expected a boostyard.xgboost.DMatrix, but got a {kind}")


def _bytes_of(source: Any) -> bytes:
    if isinstance(source, (bytes, bytearray, memoryview)):
        return bytes(source)
    if isinstance(source, Model):
        return source._json()
    if hasattr(source, "save_raw"):
        return bytes(source.save_raw("json"))
    try:
        return Path(source).expanduser().read_bytes()
    except OSError as error:
        raise XGBoostError(f"the model cannot be read: {error}") from None
