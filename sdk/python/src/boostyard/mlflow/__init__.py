"""Logs jobs to MLflow, and loads their models for `mlflow.pyfunc`."""

from boostyard.mlflow._logging import log_job
from boostyard.mlflow._pyfunc import load as _load_pyfunc  # noqa: F401  MLflow calls it by name.

__all__ = ["log_job"]
