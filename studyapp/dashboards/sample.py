"""Who a run analysed and who it left out, for the Overview and the methods text."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from studyapp.dashboards import plots, theme
from studyapp.dashboards.blocks import Block, Chart, Column, Table, Tiles
from studyapp.dashboards.wording import count, fixed, listed, measure, whole
from studyapp.models import Run
from studyapp.runs.storage import load_tables
from studyapp.trials.tables import ID_COLUMNS, shown_values

MOST_REASONS = 12
MOST_GROUPS = 6
# What a methods section says of a sample, and the columns that may hold it.
_TRAITS = {"Age": ("age",), "Gender": ("gender", "sex"), "Device": ("pointer", "device")}


@dataclass(frozen=True)
class Sample:
    """`analysed` is a trials table. `left_out` has the study's other trials, each with its `reason`."""

    analysed: pd.DataFrame
    left_out: pd.DataFrame

    @classmethod
    def of(cls, run: Run) -> "Sample":
        """A kind of analysis that cannot use some of its trials says why in a table `inclusion`."""
        tables = load_tables(run, "trials", "left_out", "inclusion")
        trials = tables.pop("trials")
        if not any(table["reason"].count() for table in tables.values()):
            return cls(trials, pd.DataFrame(columns=[*ID_COLUMNS, "reason"], dtype="str"))
        left_out = pd.concat([table[[*ID_COLUMNS, "reason"]] for table in tables.values()], ignore_index=True)
        left_out = left_out.dropna(subset="reason").sort_values("trial_id", ignore_index=True)
        reason = left_out["reason"].astype("str")
        left_out["reason"] = reason.str[:1].str.upper() + reason.str[1:]
        return cls(trials[~trials["trial_id"].isin(left_out["trial_id"])], left_out)

    @property
    def participants(self) -> int:
        return self.analysed["participant_id"].nunique()

    def traits(self) -> dict[str, pd.Series]:
        """Return each participant's age, gender and device, as far as the trials have them."""
        columns = {name.lower(): name for name in self.analysed}
        found = {}
        for trait, names in _TRAITS.items():
            if column := next((columns[name] for name in names if name in columns), None):
                values = self.analysed.groupby("participant_id")[column].first()
                if values.notna().any():
                    found[trait] = values
        return found


def _is_numeric_age(trait: str, values: pd.Series) -> bool:
    return trait == "Age" and pd.api.types.is_numeric_dtype(values)


def _spread(ages: pd.Series) -> str:
    sd = f"SD {fixed(ages.std(), 1)}, " if ages.count() > 1 else ""
    return f"{sd}range {measure(ages.min())} to {measure(ages.max())}"


def _groups(values: pd.Series) -> list[str]:
    """Return each answer with how many gave it, the commonest first."""
    counts = shown_values(values.dropna()).value_counts()
    groups = [f"{name} {number:,}" for name, number in counts.head(MOST_GROUPS).items()]
    if others := counts.iloc[MOST_GROUPS:].sum():
        groups.append(f"others {others:,}")
    return groups


def _not_given(values: pd.Series) -> list[str]:
    return [f"not given {missing:,}"] if (missing := values.isna().sum()) else []


def sample_blocks(sample: Sample) -> Iterator[Block | None]:
    tiles = [("Participants", whole(sample.participants), f"with {count(len(sample.analysed), 'trial')}")]
    for trait, values in sample.traits().items():
        if _is_numeric_age(trait, values):
            tiles.append(("Mean age", fixed(values.mean(), 1), ", ".join([_spread(values), *_not_given(values)])))
        else:
            commonest, *others = _groups(values)
            tiles.append((trait, commonest, ", ".join([*others, *_not_given(values)])))
    yield Tiles(tiles)
    yield _inclusion(sample)
    if not sample.left_out.empty:
        columns = {"trial_id": Column("Trial"), "participant_id": Column("Participant"), "reason": Column("Reason")}
        sentence = "Each trial that this run did not use, and why."
        yield Table("left-out", "Trials left out", sentence, sample.left_out, columns=columns, half=True)


def _inclusion(sample: Sample) -> Chart:
    reasons = sample.left_out["reason"]
    reasons = reasons.where(reasons.isin(reasons.value_counts().index[:MOST_REASONS]), "Other reasons")
    parts = [("Analysed", sample.analysed), *sorted(sample.left_out.groupby(reasons), key=lambda part: -len(part[1]))]
    table = pd.DataFrame(
        [(outcome, len(trials), trials["participant_id"].nunique()) for outcome, trials in parts],
        columns=["outcome", "trials", "participants"],
    )
    points = pd.DataFrame({"row": table.index, "value": table["trials"], "text": table["trials"].map(whole)})
    points["colour"] = np.where(table.index == 0, theme.colour(0), theme.GREY)
    points["hover"] = [
        plots.hover(row.outcome, f"{count(row.trials, 'trial')} of {count(row.participants, 'participant')}")
        for row in table.itertuples()
    ]
    every, finding = table["trials"].sum(), "Every trial was analysed; none was left out."
    if len(table) > 1:
        finding = f"{len(sample.analysed):,} of {count(every, 'trial')} were analysed. Grey bars say why not the rest."
    figure = plots.bars(table["outcome"].tolist(), {"Trials": points}, "Trials", **plots.counting(every))
    return Chart("inclusion", "Who was included", finding, table, figure=figure, half=True)


def sample_paragraph(sample: Sample, *, simulated: bool, withdrew: int) -> str:
    """Describe the sample for a methods section."""
    people = count(sample.participants, "simulated participant" if simulated else "participant")
    sentences = [f"The sample was {people}, with {count(len(sample.analysed), 'trial')}."]
    for trait, values in sample.traits().items():
        if _is_numeric_age(trait, values):
            spread = ", ".join([_spread(values), *_not_given(values)])
            sentences.append(f"Their mean age was {fixed(values.mean(), 1)} years ({spread}).")
        else:
            sentences.append(f"{trait}: {', '.join([*_groups(values), *_not_given(values)])}.")
    # On Arrow's strings, `isin` is slow with thousands of values.
    partly = sample.left_out["participant_id"].astype(object).isin(sample.analysed["participant_id"].tolist())
    wholly = sample.left_out[~partly].drop_duplicates("participant_id")
    if not wholly.empty:
        sentences.append(f"We left out {count(len(wholly), 'further participant')}: {_reasons(wholly)}.")
    if partly.any():
        trials = sample.left_out[partly]
        sentences.append(f"Of the sample’s own trials we left out {len(trials):,}: {_reasons(trials)}.")
    if sample.left_out.empty:
        sentences.append("No participant or trial was excluded.")
    if withdrew:
        sentences.append(f"Besides, {count(withdrew, 'participant')} withdrew, and their data was erased.")
    return " ".join(sentences)


def _reasons(left_out: pd.DataFrame) -> str:
    counts = left_out["reason"].value_counts()
    return listed((f"{number:,} ({reason})" for reason, number in counts.items()), most=MOST_REASONS)
