"""Trains and predicts on a Dask cluster. Each partition stays on the worker that holds it."""

from boostyard.dask._predict import predict
from boostyard.dask._train import train

__all__ = ["predict", "train"]
