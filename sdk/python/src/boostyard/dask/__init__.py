"""Trains and predicts on a Dask cluster. Each partition stays on the worker that holds it."""

from boostyard.dask._predict import predict
from boostyard.dask._train import train
from boostyard.dask._tuning import cv, tune

__all__ = ["cv", "predict", "train", "tune"]
