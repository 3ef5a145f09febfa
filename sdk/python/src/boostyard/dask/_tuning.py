"""Cross-validation and searches on Dask collections."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from distributed import Client

from boostyard._client import TrainerClient
from boostyard._hist_config import DaskKeywords, check_keywords
from boostyard._tuning import for_cv, for_tune, until_interrupted
from boostyard._tuning_results import CvResult, TuneResult, cv_result, tune_result
from boostyard.dask._train import DaskJob, Evals

if TYPE_CHECKING:
    from typing_extensions import Unpack


def cv(
    client: Client | None,
    params: Mapping[str, Any] | None,
    X: Any,
    y: Any = None,
    *,
    sample_weight: Any = None,
    evals: Evals | None = None,
    progress: bool | None = None,
    service: TrainerClient | None = None,
    **keywords: Unpack[DaskKeywords],
) -> CvResult:
    """`boostyard.cv`, with the arguments of `boostyard.dask.train`.

    `out_of_fold` is false by default, since it brings a value for every row to this process.
    """
    check_keywords("cv", keywords, DaskKeywords)
    arguments = {**for_cv(keywords), "params": params, "label": y, "weight": sample_weight}
    job = DaskJob(client, service, X, evals, arguments)
    model = job.run(progress)
    return cv_result(job.service, model, job.index, bool(keywords.get("out_of_fold")))


def tune(
    client: Client | None,
    params: Mapping[str, Any] | None,
    X: Any,
    y: Any = None,
    *,
    sample_weight: Any = None,
    evals: Evals | None = None,
    progress: bool | None = None,
    service: TrainerClient | None = None,
    **keywords: Unpack[DaskKeywords],
) -> TuneResult:
    """`boostyard.tune`, with the arguments of `boostyard.dask.train`."""
    check_keywords("tune", keywords, DaskKeywords)
    arguments = {**for_tune(keywords), "params": params, "label": y, "weight": sample_weight}
    job = DaskJob(client, service, X, evals, arguments)
    name, model = until_interrupted(job.service, lambda watch: job.run(progress, watch))
    return tune_result(job.service, name, model, job.index, bool(keywords.get("out_of_fold")))
