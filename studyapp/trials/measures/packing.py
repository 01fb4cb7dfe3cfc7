"""The stored form of one trial's rows of a table of measures.

It is a MessagePack pair: the distinct labels of the rows, and a record for each row, which is the number of its labels
and then its numbers. A change here needs a new `fingerprints.VERSION`, and a migration for rows that are kept.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import msgpack
import numpy as np
import pandas as pd

from analysis.areas import AREA_MEASURES


@dataclass(frozen=True)
class TableFormat:
    labels: tuple[str, ...]  # The columns of text.
    numbers: dict[str, str]  # The other columns, with the type that each is stored in.
    compressed: bool = False

    @property
    def record(self) -> np.dtype:
        return np.dtype([("labels", "<u4" if self.compressed else "<u2"), *self.numbers.items()])

    def pack(self, table: pd.DataFrame) -> dict[str, bytes]:
        """Return the rows of each trial_id, packed."""
        trial, trial_ids = pd.factorize(table["trial_id"])
        label, distinct = self._labels(table)
        records = np.empty(len(table), self.record)
        for name, stored_as in self.numbers.items():
            largest = np.finfo(stored_as).max
            records[name] = table[name].to_numpy(np.float64, na_value=np.nan).clip(-largest, largest)
        pair, pairs = pd.factorize(trial * len(distinct) + label, sort=True)
        firsts = np.searchsorted(pairs, np.arange(len(trial_ids) + 1) * len(distinct))
        records["labels"], used = pair - firsts[trial], (pairs % max(len(distinct), 1)).tolist()
        if (np.diff(trial) < 0).any():
            records = records[np.argsort(trial, kind="stable")]
        data, ends = records.tobytes(), np.bincount(trial).cumsum() * records.itemsize
        packed, pack = {}, msgpack.Packer().pack
        for trial_id, (first, stop), (start, end) in zip(
            trial_ids, pairwise(firsts), pairwise([0, *ends]), strict=True
        ):
            # Packed apart, so that a reader unpacks the labels that many trials share only once.
            own = pack([pack([distinct[number] for number in used[first:stop]]), data[start:end]])
            packed[str(trial_id)] = zlib.compress(own, 1) if self.compressed else own
        return packed

    def _labels(self, table: pd.DataFrame) -> tuple[np.ndarray, list[list]]:
        """Return the number of each row's labels, and the distinct labels."""
        label, distinct = np.zeros(len(table), np.intp), [[]]  # type: ignore[var-annotated]
        for name in self.labels:
            codes, values = pd.factorize(table[name], use_na_sentinel=False)
            texts = values.tolist()
            label, pairs = pd.factorize(label * len(texts) + codes)
            distinct = [[*distinct[pair // len(texts)], texts[pair % len(texts)]] for pair in pairs.tolist()]
        return label, distinct

    def unpack(self, trial_ids: Sequence[str], packed: Sequence[bytes]) -> pd.DataFrame:
        """Return the trials' rows as one table. Its trial_id and labels are categories."""
        parts = [
            msgpack.unpackb(zlib.decompress(data) if self.compressed else data) if len(data) else (b"\x90", b"")
            for data in packed
        ]
        distinct: list[list[str]] = []
        first_label: dict[bytes, int] = {}
        for labels, _ in parts:
            if labels not in first_label:
                first_label[labels] = len(distinct)
                distinct += msgpack.unpackb(labels)
        records = np.frombuffer(b"".join(data for _, data in parts), self.record)
        counts = [len(data) // records.itemsize for _, data in parts]
        label = records["labels"] + np.repeat(np.array([first_label[labels] for labels, _ in parts], np.int32), counts)
        columns = {"trial_id": _repeated(trial_ids, counts)}
        for place, name in enumerate(self.labels):
            codes, texts = pd.factorize(pd.Index([row[place] for row in distinct], "str"))
            columns[name] = pd.Categorical.from_codes(codes[label], texts, validate=False)
        return pd.DataFrame(columns | {name: records[name].astype(np.float64) for name in self.numbers}, copy=False)


def as_text(table: pd.DataFrame) -> pd.DataFrame:
    """Return an unpacked table with its categories as text."""
    return table.assign(**{name: table[name].astype("str") for name in table.select_dtypes("category")})


def _repeated(texts: Sequence[str], counts: Sequence[int]) -> pd.Categorical:
    codes, distinct = pd.factorize(pd.Index(texts, "str"))
    return pd.Categorical.from_codes(np.repeat(codes, counts), distinct, validate=False)


AREAS = TableFormat(("source", "name", "kind"), dict.fromkeys(["index", *AREA_MEASURES], "<f8"), compressed=True)
HEAT = TableFormat(("source", "name"), {"across": "<f2", "down": "<f2", "dx": "<f2", "dy": "<f4", "duration_ms": "<f4"})
PATH = TableFormat((), {"x": "<f4", "y": "<f4"})
