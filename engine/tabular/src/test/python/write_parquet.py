"""Writes the Parquet files that ParquetTest reads, into the folder given."""

import datetime as dt
import sys
import uuid
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq


def write_one_frame_in_many_ways(folder: Path) -> None:
    rows = 3000
    random = np.random.default_rng(1)
    frame = pd.DataFrame(
        {
            "x": np.where(random.random(rows) < 0.1, np.nan, random.normal(size=rows)),
            "small": random.normal(size=rows).astype(np.float32),
            "count": random.integers(-(2**40), 2**40, rows),
            "city": pd.Categorical(random.choice(["Köln", " Oslo ", "NA", "a,b"], rows)),
            "sold": random.random(rows) < 0.5,
            "at": pd.to_datetime(random.integers(0, 2**50, rows), unit="us"),
            "year": np.arange(rows) // 1000 + 2022,
        },
        index=random.permutation(rows),
    )
    frame.to_csv(folder / "frame.csv")
    for codec in ["none", "snappy", "gzip", "zstd", "lz4"]:
        pq.write_table(
            pa.Table.from_pandas(frame),
            folder / f"{codec}.parquet",
            compression=codec,
            row_group_size=700,
        )
    pq.write_table(pa.Table.from_pandas(frame), folder / "brotli.parquet", compression="brotli")
    frame.to_parquet(folder / "spark.parquet", flavor="spark", use_deprecated_int96_timestamps=True)
    frame.to_parquet(folder / "v2.parquet", data_page_version="2.0", use_dictionary=False)
    frame.to_parquet(
        folder / "small_pages.parquet",
        data_page_size=300,
        write_batch_size=37,
        dictionary_pagesize_limit=2000,
        write_page_index=True,
        write_page_checksum=True,
    )
    encodings = {"x": "BYTE_STREAM_SPLIT", "count": "DELTA_BINARY_PACKED", "sold": "RLE"}
    frame.to_parquet(folder / "encoded.parquet", use_dictionary=False, column_encoding=encodings)
    frame.to_parquet(folder / "parts", partition_cols=["year"])


def write_flags(folder: Path) -> None:
    """A reader takes long runs of 0 and 1 at once. Here each type's run also ends in every way."""
    rows = 4000
    random = np.random.default_rng(2)
    frame = pd.DataFrame({"y": random.normal(size=rows)})
    for kind in ["boolean", "UInt8", "Int64", "Float32", "Float64"]:
        dtype = pd.api.types.pandas_dtype(kind)
        flags = pd.Series(random.integers(0, 2, rows)).astype(dtype)
        frame[kind] = flags
        frame[f"{kind}_gap"] = flags.mask(frame.index == 2500)
        frame[f"{kind}_late_one"] = pd.Series(frame.index > 3500).astype(dtype)
        if kind != "boolean":
            frame[f"{kind}_two"] = flags.mask(frame.index == 2500, 2)
        frame[f"{kind}_rare"] = pd.Series(random.random(rows) < 0.03).astype(dtype)
        frame[f"{kind}_first_one"] = pd.Series(frame.index % 50 < 47).astype(dtype)
        frame["y"] += flags.astype(float)
    frame["minus"] = frame["Float32"].mask(frame.index == 2500, -1)
    frame["half"] = frame["Float64"].mask(frame.index == 2500, 0.25)
    frame.to_csv(folder / "flags.csv", index=False)
    table = pa.Table.from_pandas(frame, preserve_index=False)
    forms: dict[str, dict[str, object]] = {
        "flags": {},
        "flags_v2": {"data_page_version": "2.0", "compression": "zstd"},
        "flags_v2_bare": {"data_page_version": "2.0", "compression": "none"},
        "flags_plain": {"use_dictionary": False, "compression": "gzip"},
        "flags_in_pages": {
            "data_page_size": 20,
            "write_batch_size": 37,
            "row_group_size": 1501,
            "write_page_checksum": True,
        },
    }
    for name, options in forms.items():
        pq.write_table(table, folder / f"{name}.parquet", **options)
    required = [field.with_nullable(table[field.name].null_count > 0) for field in table.schema]
    pq.write_table(table.cast(pa.schema(required)), folder / "flags_required.parquet")
    pq.write_table(
        table.select(["UInt8"]),
        folder / "one_flag.parquet",
        compression="none",
        write_page_checksum=True,
    )
    # One run of 1,000 zeros and one of 1,000 ones, of which the first then counts 8 fewer.
    cut_short = folder / "short_run.parquet"
    pq.write_table(pa.table({"flag": [0] * 1000 + [1] * 1000}), cut_short, compression="none")
    whole = cut_short.read_bytes()
    runs = bytes.fromhex("d00f00 d00f01")
    assert whole.count(runs) == 1
    cut_short.write_bytes(whole.replace(runs, bytes.fromhex("c00f00 d00f01")))


def write_flat_types(folder: Path) -> None:
    noon = dt.datetime(1970, 1, 3, 12, tzinfo=dt.UTC)
    cells: dict[str, tuple[object, object]] = {
        "int8": (-8, pa.int8()),
        "uint32": (2**32 - 1, pa.uint32()),
        "uint64": (2**64 - 1, pa.uint64()),
        "half": (np.float16(1.5), pa.float16()),
        "zero": (-0.0, pa.float64()),
        "whole": (16777217.0, pa.float64()),
        "decimal": (Decimal("-12.50"), pa.decimal128(9, 2)),
        "wide": (Decimal("0.125"), pa.decimal128(30, 3)),
        "date": (noon.date(), pa.date32()),
        "millis": (noon, pa.timestamp("ms", tz="Asia/Tokyo")),
        "nanos": (noon, pa.timestamp("ns")),
        "time": (dt.time(6), pa.time32("ms")),
        "zip": ("01234", pa.large_string()),
        "binary": (b"\xff\x00", pa.binary()),
        "uuid": (uuid.UUID(int=1).bytes, pa.uuid()),
        "nothing": (None, pa.null()),
    }
    table = pa.table({name: pa.array([cell, None], kind) for name, (cell, kind) in cells.items()})
    pq.write_table(table, folder / "types.parquet")
    pq.write_table(table, folder / "integer_decimals.parquet", store_decimal_as_integer=True)


def write_other_shapes(folder: Path) -> None:
    nested = {"tags": [[1, 2], []], "a.b": [1, 2], "a": [{"b": 5, "c": 6}, None], "y.z": [3, 4]}
    pq.write_table(pa.table(nested), folder / "nested.parquet")
    as_text = {"size": ["1.5", "?", "3"], "zip": ["01234", "10115", "80331"]}
    pq.write_table(pa.table(as_text), folder / "as_text.parquet")
    numbers = np.arange(80_000)
    long = {"n": numbers, "text": pa.array(numbers.astype(str), mask=numbers % 7 == 0)}
    pq.write_table(pa.table(long), folder / "long.parquet", row_group_size=70_000)
    wide = pd.DataFrame({f"c{i}": (numbers + i) % 1000 for i in range(33)})
    wide["text"] = np.where(numbers == 69_000, "None", "a")
    wide.to_parquet(folder / "wide.parquet", row_group_size=70_000)
    zeros = pa.table({"n": np.zeros(20_000_000, np.int64)})
    pq.write_table(
        zeros, folder / "huge_page.parquet", row_group_size=1 << 25, max_rows_per_page=1 << 25
    )
    large = pa.table({"n": np.arange(200_000)})
    pq.write_table(large, folder / "large.parquet", compression="none", use_dictionary=False)


if __name__ == "__main__":
    target = Path(sys.argv[1])
    write_one_frame_in_many_ways(target)
    write_flags(target)
    write_flat_types(target)
    write_other_shapes(target)
