"""Leaving out of an export what could tell who took part: what people typed, and when they were there."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime

import pandas as pd

from analysis.variables import Variable, with_role
from studyapp.exchange import records
from studyapp.models import Study
from studyapp.studies.choices import ItemType
from studyapp.studies.definition import definition_of
from studyapp.trials.tables import collected_trials, trials_table
from studyapp.trials.variables import corrected_variables, fixed_variables, study_variables

EPOCH = datetime.fromtimestamp(0, UTC)
EARLIEST_UNIX_MS = 1e11  # In 1973. No other clock runs for so long.
_DATE_OR_TIME = r"\s*(\d{4}[-/.]\d\d[-/.]\d\d|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?:\d\d:\d\d)"
_CLOCK_NAME = re.compile(r"(?i)time|unix|date|stamp|start|end|onset|clock")


@dataclass
class Redaction:
    """Changes an export's tables, which it must be given in their order: people first, and the cursor before gaze."""

    free_text: bool = False  # Whether to leave it out.
    clock_times: bool = False
    columns: list[str] = field(default_factory=list)  # The trials columns that hold either.
    _choices: set[tuple[str, str]] = field(default_factory=set)  # The questions whose answers are not typed.
    _reasons: set[str] = field(default_factory=set)  # Why people are excluded.
    _session_starts: dict[str, pd.Timestamp] = field(default_factory=dict)
    _trial_starts_ms: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, study: Study, *, free_text: bool, clock_times: bool) -> "Redaction":
        trials, declared = trials_table(collected_trials(study)), fixed_variables(study)
        design = {each.name for each in with_role(corrected_variables(study) | declared, "factor", "stimulus")}
        columns = [
            name
            for name, variable in study_variables(study, trials).items()
            if name not in design
            and (
                (clock_times and _holds_clock_times(trials[name]))
                or (free_text and name not in declared and _holds_free_text(variable, trials))
            )
        ]
        items = {
            (placement.name, item.key, item.type == ItemType.TEXT)
            for definition in map(definition_of, study.versions.defer("definition"))
            for placement in (*definition.placements(), *definition.quizzes().values())
            for item in placement.questionnaire.items
        }
        choices = {(name, key) for name, key, _ in items if (name, key, True) not in items}
        reasons = set(study.participants.exclude(exclusion_reason="").values_list("exclusion_reason", flat=True))
        return cls(free_text, clock_times, columns, choices, reasons)

    def table(self, name: str, rows: pd.DataFrame) -> pd.DataFrame:
        """Return a part of one of the export's tables without what is left out."""
        if name == "trials":
            rows = rows.drop(columns=self.columns, errors="ignore")
        if self.free_text:
            rows = self._without_free_text(name, rows)
        return self._without_clock_times(name, rows) if self.clock_times and len(rows) else rows

    def result(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Return a table of a run, which may repeat the trials' columns and the reasons for exclusions."""
        rows = rows.drop(columns=self.columns, errors="ignore")
        if self.free_text and "reason" in rows:
            rows = rows.assign(
                reason=rows["reason"].astype("str").str.replace(r"(?s)^Excluded: .*", "Excluded", regex=True)
            )
        return rows

    def prose(self, text: str) -> str:
        """Return a methods text, which quotes the reasons for exclusions."""
        for reason in sorted(self._reasons, key=len, reverse=True) if self.free_text else ():
            text = text.replace(f"Excluded: {reason}", "Excluded")
        return text

    def _without_free_text(self, name: str, rows: pd.DataFrame) -> pd.DataFrame:
        if name == records.ANSWERS.name:
            questions = zip(rows["questionnaire"], rows["item"], strict=True)
            chosen = pd.Series([question in self._choices for question in questions], rows.index, bool)
            return rows[chosen | (rows["value_type"] != "text")]
        if (reason := records.EXCLUSION.name) in rows:  # Staff type it.
            return rows.assign(**{reason: rows[reason].where(rows[reason] == "", "excluded")})
        return rows

    def _without_clock_times(self, name: str, rows: pd.DataFrame) -> pd.DataFrame:
        """Count times from the start of the session or the trial, so that durations stay."""
        if name == records.PARTICIPANTS.name:
            self._session_starts |= dict(zip(rows["participant_id"], _times(rows["started_at"]), strict=True))
            return self._from_session_start(rows, "started_at", "finished_at")
        if name == records.TIMINGS.name:
            return self._from_session_start(rows, "shown_at", "finished_at")
        if name == records.TARGETS.name:
            return rows.assign(shown_at_ms=0, clicked_at_ms=rows["clicked_at_ms"] - rows["shown_at_ms"])
        if name == "layouts":
            return rows.assign(clock_ms=None)
        if name in ("cursor", "fixations", "areas") and (rows["t_ms"] > EARLIEST_UNIX_MS).any():
            firsts = rows[rows["t_ms"] > EARLIEST_UNIX_MS].groupby("trial_id")["t_ms"].min()
            self._trial_starts_ms = {str(trial): ms for trial, ms in firsts.items()} | self._trial_starts_ms
        if name in ("cursor", "fixations", "areas") and self._trial_starts_ms:
            start_ms = rows["trial_id"].map(self._trial_starts_ms).astype(float).fillna(0)
            return rows.assign(
                **{time: (rows[time] - start_ms).round(3) for time in ("t_ms", "end_ms") if time in rows}
            )
        return rows

    def _from_session_start(self, rows: pd.DataFrame, *columns: str) -> pd.DataFrame:
        starts = pd.to_datetime([self._session_starts[person] for person in rows["participant_id"]], utc=True)
        shifted = {name: _times(rows[name]) - starts + EPOCH for name in columns}
        return rows.assign(**{name: times.map(datetime.isoformat, "ignore") for name, times in shifted.items()})


def _times(texts: pd.Series) -> pd.Series:
    return pd.to_datetime(texts, format="ISO8601", utc=True)


def _holds_free_text(variable: Variable, trials: pd.DataFrame) -> bool:
    """Tell whether an imported column is text that no analysis uses, has many values, or has phrases nobody shares."""
    values = trials[variable.name]
    if not isinstance(values.dtype, pd.StringDtype) or variable.role == "stimulus":
        return False
    people_with_each = trials.groupby(variable.name)["participant_id"].nunique()
    own_phrases = bool((people_with_each == 1).all() and values.str.contains(" ").any())
    return variable.role == "bookkeeping" or not variable.levels or own_phrases


def _holds_clock_times(values: pd.Series) -> bool:
    if isinstance(values.dtype, pd.StringDtype):
        return bool(values.str.match(_DATE_OR_TIME).any())
    is_number = pd.api.types.is_numeric_dtype(values) and not pd.api.types.is_bool_dtype(values)
    return is_number and bool(_CLOCK_NAME.search(str(values.name))) and bool(values.median() > 1e9)
