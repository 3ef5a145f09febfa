"""Batch scoring in one call."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, cast

from boostyard._client import TrainerClient
from boostyard._hist_config import Data, OptionKeywords, check_keywords
from boostyard._model import Model
from boostyard._records import OutputPart
from boostyard._scoring_spec import ScoringKeywords, folder_for_parts
from boostyard._train import follow, options_among

if TYPE_CHECKING:
    from typing_extensions import Unpack


class ScoreKeywords(ScoringKeywords, OptionKeywords, total=False):
    """The keywords of `TrainerClient.score`, and those that stand for its options."""


@dataclass(frozen=True)
class ScoreResult:
    """What a scoring job wrote.

    Attributes:
        version: What answered to a name, such as "churn@3"; None for a model that was not named.
        parts: In the order of the rows.
        files: Their downloads, if `out` was given.
    """

    job: str
    version: str | None
    rows: int
    parts: list[OutputPart]
    files: list[Path]


def score(
    model: Model | str,
    data: Data,
    out: str | os.PathLike[str] | None = None,
    *,
    progress: bool | None = None,
    client: TrainerClient | None = None,
    **keywords: Unpack[ScoreKeywords],
) -> ScoreResult:
    """Scores a table of any size as a job on the agents, and waits. Ctrl-C cancels the job.

    `out` is a new or empty folder to download the parts to. The keywords are those of
    `TrainerClient.score`, and those of `train` that stand for options, such as `name`.
    """
    check_keywords("score", keywords, ScoreKeywords)
    if out is not None and keywords.get("destination") is not None:
        raise ValueError("parts that go to a destination cannot be downloaded; leave out one")
    folder = None if out is None else folder_for_parts(out)
    service = client or TrainerClient()
    own = {key: value for key, value in keywords.items() if key in ScoringKeywords.__annotations__}
    chosen = options_among(keywords)
    job = follow(
        service,
        lambda: service.score(model, data, options=chosen, **cast(ScoringKeywords, own)),
        progress,
    )
    assert job.scored is not None
    files = [] if folder is None else service.download_job_parts(job.name, folder)
    parts = service.list_job_parts(job.name)
    return ScoreResult(job.name, job.scored.model_version, job.scored.rows, parts, files)
