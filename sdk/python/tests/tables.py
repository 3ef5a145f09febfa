"""Random tables with every kind of column, and the forms in which people save them."""

import csv
import datetime
import gzip
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

ROWS = 60
START = datetime.datetime(2024, 1, 1)


def random_table(seed):
    """Most amounts and dates can be read two ways, and the label depends on every column."""
    draw = random.Random(seed)
    makers = {
        "amount": lambda: draw.choice(
            [draw.randrange(1001, 9999) / 1000, draw.randrange(1001, 9999), 0.0]
        ),
        "count": lambda: draw.randrange(5),
        "flag": lambda: draw.random() < 0.5,
        "day": lambda: datetime.date(2024, draw.randint(1, 12), draw.randint(1, 12)),
        "moment": lambda: START + datetime.timedelta(seconds=draw.randrange(10**7)),
        "clock": lambda: datetime.time(draw.randrange(24), draw.randrange(60)),
        "wait": lambda: datetime.timedelta(seconds=draw.randrange(-(10**5), 10**6)),
        "code": lambda: draw.choice(["1", "2", "30", "X", "Y", "Z"]),
        "region": lambda: draw.choice(["EU", "APAC", "LATAM", "NA" if seed % 2 else "US"]),
    }
    columns = {
        name: [None if draw.random() < 0.15 else make() for _ in range(ROWS)]
        for name, make in makers.items()
    }
    ranks = [pd.Series(cells, dtype=object).rank(pct=True).fillna(3) for cells in columns.values()]
    return {"y": [round(10 * float(total)) for total in sum(ranks)], **columns}


def as_frame(table, unit="us"):
    """With pandas' own types."""
    frame = pd.DataFrame(table)
    return frame.astype(
        {"flag": "boolean", "day": f"M8[{unit}]", "moment": f"M8[{unit}]", "wait": f"m8[{unit}]"}
    )


@dataclass(frozen=True)
class Dialect:
    delimiter: str = ","
    comma: bool = False
    groups: bool = False
    dates: str = "%Y-%m-%d"
    missing: str = ""
    booleans: tuple = ("false", "true")
    has_header: bool = True
    float_codes: bool = False
    suffix: str = ".csv"

    @classmethod
    def random(cls, seed):
        draw = random.Random(-seed)
        return cls(
            draw.choice(",;\t|"),
            seed % 2 == 0,
            draw.random() < 0.7,
            ["%d.%m.%Y", "%m/%d/%Y", "%d/%m/%Y", "%Y-%m-%d"][seed % 4],
            draw.choice(["-999", "?", "-9999"]),
            draw.choice([("False", "True"), ("FALSE", "TRUE"), ("0", "1")]),
            seed % 3 != 2,
            suffix=draw.choice([".csv", ".csv.gz"]),
        )

    def read_options(self):
        options = {"missing": [self.missing], "default_missing": False, "header": self.has_header}
        options["decimal"] = "comma" if self.comma else "point"
        if self.dates[1] != "Y":
            options["date_order"] = "dmy" if self.dates[1] == "d" else "mdy"
        return options

    def text(self, name, cell):
        match cell:
            case None:
                return self.missing
            case bool():
                return self.booleans[cell]
            case int() | float():
                written = f"{cell:,}" if self.groups else str(cell)
                return written.translate(str.maketrans(".,", ",.")) if self.comma else written
            case datetime.datetime():
                return cell.strftime(self.dates + " %H:%M:%S")
            case datetime.date():
                return cell.strftime(self.dates)
            case datetime.timedelta():
                return str(pd.Timedelta(cell))
        return f"{cell}.0" if self.float_codes and name == "code" and cell.isdigit() else str(cell)

    def cells(self, table):
        return {name: [self.text(name, cell) for cell in cells] for name, cells in table.items()}

    def save(self, table, stem: Path, names, rows=slice(None)):
        """`names` gives each column's name in the header."""
        file = stem.with_suffix(self.suffix)
        with (gzip.open if self.suffix.endswith(".gz") else open)(file, "wt", newline="") as out:
            writer = csv.writer(out, delimiter=self.delimiter)
            if self.has_header:
                writer.writerow(names[name] for name in table)
            writer.writerows(list(zip(*self.cells(table).values(), strict=True))[rows])
        return file


def as_json(table):
    """Rows with JSON's own types where it has them, and else ISO 8601."""

    def value(cell):
        if isinstance(cell, datetime.timedelta):
            return pd.Timedelta(cell).isoformat()
        if isinstance(cell, str) and cell.isdigit():
            return float(cell)
        return cell.isoformat() if hasattr(cell, "isoformat") else cell

    return [
        dict(zip(table, map(value, row), strict=True)) for row in zip(*table.values(), strict=True)
    ]


def as_floats(values):
    return np.asarray(values, np.float32)
