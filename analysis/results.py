"""The form in which every step of an analysis hands over its work, and its encoding as bytes."""

import io
import json
import math
import zipfile
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pyarrow import BufferReader, parquet

PROTOCOLS = ("robust", "paper")
_NUMPY, _SEQUENCE = (np.generic, np.ndarray), (list, tuple)


@dataclass
class Results:
    """JSON values, tidy tables and arrays. A table's index is not stored."""

    summary: dict[str, Any] = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)

    def update(self, other: "Results") -> None:
        """Add another step's results. Summaries merge at every depth."""
        self.summary = _merged(self.summary, other.summary)
        self.tables.update(other.tables)
        self.arrays.update(other.arrays)

    def to_bytes(self) -> bytes:
        """Return a zip of JSON, Parquet and NumPy files: formats that hold data and never code."""
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("summary.json", json.dumps(plain(self.summary)))
            for name, table in self.tables.items():
                archive.writestr(f"{name}.parquet", table_to_bytes(table), zipfile.ZIP_STORED)
            for name, array in self.arrays.items():
                with archive.open(f"{name}.npy", "w") as member:
                    np.save(member, array, allow_pickle=False)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Results":
        """Read what `to_bytes` wrote."""
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            results = cls(json.loads(archive.read("summary.json")))
            for member in archive.namelist():
                name, _, suffix = member.rpartition(".")
                if suffix == "parquet":
                    results.tables[name] = table_from_bytes(archive.read(member))
                elif suffix == "npy":
                    results.arrays[name] = np.load(io.BytesIO(archive.read(member)), allow_pickle=False)
        return results


def _merged(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _merged(old.get(key), value) for key, value in new.items()}
    return new


def table_to_bytes(table: pd.DataFrame) -> bytes:
    """Return the table as Parquet."""
    return table.to_parquet(index=False, compression="zstd")


def table_from_bytes(data: bytes) -> pd.DataFrame:
    """Read what `table_to_bytes` wrote."""
    return parquet.ParquetFile(BufferReader(data)).read(use_threads=False).to_pandas(use_threads=False)


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Return the table's rows as strict JSON holds them."""
    return plain(table.to_dict("records"))


def plain(value: Any) -> Any:
    """Return the value as strict JSON holds it: Python's own types, and None for a number that is not finite."""
    if type(value) in (str, int, bool):
        return value
    if type(value) is float:
        return value if math.isfinite(value) else None
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf" and np.isfinite(value).all():
        return value.tolist()  # No need to look at each number.
    if isinstance(value, _NUMPY):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, _SEQUENCE):
        return [plain(item) for item in value]
    if value is pd.NA or (isinstance(value, float) and not math.isfinite(value)):
        return None
    return value
