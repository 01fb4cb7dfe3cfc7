"""Who uses which gesture type, and what follows it: the paper's Table 3 and Figure 1, and the transitions."""

import numpy as np
import pandas as pd

from analysis.stats.frequencies import transition_counts, type_counts, type_shares
from analysis.stats.study import Study

MAX_PARTICIPANTS_SHOWN = 100


def type_sizes(study: Study, protocol: str) -> pd.DataFrame:
    """Return each type's gestures, their share of all, and how many trials and participants use it."""
    counts = type_counts(study.profiles, protocol)
    sizes = {
        "gestures": counts.sum().astype(int),
        "share": counts.sum() / counts.sum().sum(),
        "trials": counts.gt(0).sum(),
        "participants": counts.groupby(study.people).sum().gt(0).sum(),
    }
    return pd.DataFrame({"protocol": protocol, "type": counts.columns} | sizes)


def label_coverage(study: Study, label: pd.Series, protocol: str) -> pd.DataFrame:
    """Return each type's gestures under each label, and its mean share with every participant counting once."""
    gestures = type_counts(study.profiles, protocol).groupby(label).sum()
    shares = type_shares(study.profiles, protocol).groupby([label, study.people]).mean().groupby(level=0).mean()
    return _long(gestures, shares, ["label"], protocol)


def participant_coverage(study: Study, label: pd.Series, protocol: str) -> pd.DataFrame:
    """Return each type's gestures and share for every participant and label; a large study is thinned evenly."""
    shown = np.isin(study.people, np.linspace(0, study.n_people - 1, MAX_PARTICIPANTS_SHOWN).round())
    keys = [study.trials["participant_id"][shown], label[shown]]
    gestures = type_counts(study.profiles[shown], protocol).groupby(keys).sum()
    return _long(gestures, gestures.div(gestures.sum(axis=1), axis=0), ["participant_id", "label"], protocol)


def type_transitions(study: Study, label: pd.Series) -> pd.DataFrame:
    """Return the transitions between robust types that occur under each label, at lags 1 and 2."""
    k = type_counts(study.profiles, "robust").shape[1]
    rows = []
    for lag in (1, 2):
        transitions = transition_counts(study.profiles, lag)
        for name in sorted(label.dropna().unique()):
            counts = transitions[(label == name).to_numpy()].sum(axis=0).reshape(k, k)
            rows += [
                (name, lag, a, b, int(counts[a, b]), counts[a, b] / counts[a].sum()) for a, b in np.argwhere(counts)
            ]
    return pd.DataFrame(rows, columns=["label", "lag", "from_type", "to_type", "count", "probability"])


def _long(gestures: pd.DataFrame, shares: pd.DataFrame, keys: list[str], protocol: str) -> pd.DataFrame:
    table = pd.DataFrame({"gestures": gestures.stack().astype(int), "share": shares.stack()})
    table = table.rename_axis([*keys, "type"]).reset_index()
    table.insert(0, "protocol", protocol)
    return table
