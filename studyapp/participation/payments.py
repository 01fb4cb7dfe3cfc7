"""The table by which participants are paid or credited."""

from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass, fields
from datetime import datetime
from functools import cached_property

from django.utils import timezone

from studyapp.models import Participant, Study, Withdrawal
from studyapp.participation.places import sessions_of
from studyapp.studies.recruitment import way_out

_OUTCOMES = dict(Participant.Status.choices)
_READ = ("study", "recruitment_id", "code", "status", "return_codes", "started_at", "finished_at", "exclusion_reason")


@dataclass(frozen=True)
class Payment:
    recruitment_id: str
    participant_id: str = ""
    outcome: str = ""
    return_code: str = ""
    started_at: datetime | None = None
    minutes: float | None = None
    excluded: str = ""  # From the analysis, which need not affect payment.

    @property
    def began(self) -> str:
        return f"{self.started_at:%Y-%m-%d %H:%M %Z}" if self.started_at else ""

    @property
    def outcome_label(self) -> str:
        return str(_OUTCOMES.get(self.outcome, "Withdrew"))


class Payments:
    """A row for each session, oldest first, then one for each who withdrew and asked to stay listed.

    A slice reads only its own sessions whole.
    """

    def __init__(self, study: Study) -> None:
        self._sessions = sessions_of(study).only(*_READ).order_by("started_at", "pk")
        self._withdrawals = study.withdrawals.exclude(recruitment_id="").order_by("pk")

    @cached_property
    def _brief(self) -> list[tuple[str, str]]:
        return list(self._sessions.values_list("recruitment_id", "status"))

    @cached_property
    def _withdrawn(self) -> list[Payment]:
        return list(map(_of_withdrawal, self._withdrawals))

    def __iter__(self) -> Iterator[Payment]:
        """Read the withdrawals afresh and last, so that someone who withdraws meanwhile is not missed."""
        yield from _of_sessions(self._sessions)
        yield from map(_of_withdrawal, self._withdrawals.all())

    def __len__(self) -> int:
        return len(self._brief) + len(self._withdrawn)

    def __getitem__(self, rows: slice) -> list[Payment]:
        start, stop, _ = rows.indices(len(self))
        sessions = self._sessions[start : min(stop, len(self._brief))]
        withdrawn = (row for place, row in enumerate(self._withdrawn, len(self._brief)) if start <= place < stop)
        return [*_of_sessions(sessions), *withdrawn]

    def completed_ids(self) -> list[str]:
        outcomes = self._brief + [(row.recruitment_id, row.outcome) for row in self._withdrawn]
        return [given for given, outcome in outcomes if given and outcome == Study.Outcome.COMPLETED]


def _of_sessions(sessions: Iterable[Participant]) -> Iterator[Payment]:
    zone = timezone.get_current_timezone()
    for session in sessions:
        yield Payment(
            recruitment_id=session.recruitment_id,
            participant_id=session.code,
            outcome=session.status,
            return_code=session.return_code,
            started_at=session.started_at.astimezone(zone).replace(microsecond=0),
            minutes=session.minutes,
            excluded=session.exclusion_reason,
        )


def _of_withdrawal(left: Withdrawal) -> Payment:
    outcome = Participant.Status.COMPLETED.value if left.had_completed else Study.Outcome.WITHDRAWN.value
    return Payment(left.recruitment_id, outcome=outcome, return_code=left.return_code, excluded="Withdrew.")


def note_return_code(*, participant: Participant, status: str) -> None:
    """Record the code that the session's last page gives now, since the study's may be changed later."""
    code = way_out(participant.study, status).code
    shown = participant.return_codes.get(status, [])
    if code and code not in shown:
        participant.return_codes[status] = [*shown, code]
        participant.save(update_fields=["return_codes"])


def payments_csv(rows: Iterable[Payment]) -> str:
    import pandas as pd

    from analysis.readers import csv_text

    return csv_text(pd.DataFrame(map(astuple, rows), columns=[field.name for field in fields(Payment)]))
