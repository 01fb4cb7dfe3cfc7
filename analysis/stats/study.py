"""The trials that an analysis includes: their profiles, their columns and their target, row by row."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.arrays import Bools, Floats, Ints
from analysis.errors import InputError
from analysis.stats.target import Target
from analysis.variables import Variables, with_role
from analysis.variables.columns import level_names, tidy_column, value_name
from analysis.variables.proposal import variables_of

MAX_SCORES = 100


@dataclass(frozen=True)
class Study:
    """Tables with the same rows, in the order of trial_id, so that no result depends on the order of the input."""

    profiles: pd.DataFrame
    trials: pd.DataFrame
    y: Floats
    """The target's values; NaN where it has none."""
    declared: Variables | None = None

    @classmethod
    def of(
        cls, profiles: pd.DataFrame, trials: pd.DataFrame, target: Target | None, variables: Variables | None = None
    ) -> "Study":
        """Join the tables for every trial, whether or not it has a trace."""
        if missing := {"trial_id", "participant_id"} - set(trials):
            raise InputError(f"The trials table needs the column {min(missing)}.")
        for trial_id in trials["trial_id"][trials["trial_id"].duplicated()]:
            raise InputError(f"Trial {trial_id} appears twice in the trials table.")
        trials = trials.astype({"trial_id": "str", "participant_id": "str"}).sort_values("trial_id", ignore_index=True)
        ids = trials["trial_id"]
        profiles = profiles.astype({"trial_id": "str"}).set_index("trial_id").reindex(ids).reset_index(drop=True)
        y = target.values.reindex(ids).to_numpy(float) if target else np.full(len(ids), np.nan)
        return cls(profiles, trials, y, variables)

    def __len__(self) -> int:
        return len(self.trials)

    def traced(self) -> "Study":
        """Keep the trials that have gestures."""
        return self._keep(self.trace_faults.isna().to_numpy())

    def labelled(self) -> "Study":
        """Keep the trials that have a value of the target."""
        return self._keep(~np.isnan(self.y))

    @property
    def trace_faults(self) -> pd.Series:
        """Why a trial's trace cannot be used; missing where it can."""
        return self.profiles["left_out"].astype("str").mask(self.profiles["n_gestures"].isna(), "no cursor data")

    @cached_property
    def variables(self) -> Variables:
        return variables_of(self.trials, self.declared)

    @cached_property
    def factors(self) -> dict[str, pd.Series]:
        """Each trial's level of every factor that has at least two."""
        levels = {each.name: level_names(self.trials[each.name]) for each in with_role(self.variables, "factor")}
        return {name: values for name, values in levels.items() if values.nunique() > 1}

    @cached_property
    def people(self) -> Ints:
        """Each trial's participant, numbered from 0."""
        return pd.factorize(self.trials["participant_id"], sort=True, use_na_sentinel=False)[0]

    @property
    def n_people(self) -> int:
        return int(self.people.max(initial=-1)) + 1

    def label_names(self, target: Target | None) -> pd.Series | None:
        """Return each trial's class, unless the target is a score."""
        return pd.Series(self.y).map(dict(enumerate(target.classes))) if target and target.classes else None

    def column(self, name: str) -> pd.Series | None:
        """Return the trial column of that name, in any letter case, if it has at least two values."""
        found = [tidy_column(self.trials[column]) for column in self.trials if str(column).lower() == name]
        return next((values for values in found if values.nunique() > 1), None)

    def factor(self, name: str) -> pd.Series | None:
        """Return that column as text."""
        values = self.column(name)
        return None if values is None else values.map(value_name, na_action="ignore")

    @property
    def scores(self) -> pd.DataFrame:
        """The numeric columns that the tables cover."""
        return self.numeric_columns.iloc[:, :MAX_SCORES]

    @cached_property
    def numeric_columns(self) -> pd.DataFrame:
        """The numeric outcomes, and people's numeric traits, that vary."""
        traits = [variable for variable in with_role(self.variables, "covariate") if variable.unit == "participant"]
        wanted = {variable.name for variable in [*with_role(self.variables, "outcome"), *traits]}
        columns = {name: tidy_column(self.trials[name]) for name in self.variables if name in wanted}
        columns = {name: values for name, values in columns.items() if self.variables[name].type != "category"}
        usable = {name: c for name, c in columns.items() if pd.api.types.is_float_dtype(c) and c.nunique() > 1}
        return pd.DataFrame(usable, index=self.trials.index)

    def _keep(self, rows: Bools) -> "Study":
        if rows.all():
            return self
        return Study(
            self.profiles[rows].reset_index(drop=True),
            self.trials[rows].reset_index(drop=True),
            self.y[rows],
            self.declared,
        )


def group_sums(values: Floats, groups: Ints) -> Floats:
    """Return the sums of the rows of each group; groups are numbered from 0."""
    rows = np.arange(len(groups))
    return sparse.csr_array((np.ones(len(rows)), (groups, rows)), (groups.max(initial=-1) + 1, len(rows))) @ values
