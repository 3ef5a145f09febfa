"""Writes a Parquet file whose columns are so long that a reader maps them."""

import sys

import numpy as np
import pandas as pd

numbers = np.random.default_rng(1).normal(size=(50_000, 2))
pd.DataFrame(numbers, columns=["x", "y"]).to_parquet(sys.argv[1])
