"""A session's flags, and its exclusion by the study's published rules or by staff."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from studyapp.capture.selectors import CaptureSummary, capture_summaries
from studyapp.models import Participant, StepTiming, Study, Trial
from studyapp.participation import places
from studyapp.participation.steps import STIMULUS_STEPS, Route
from studyapp.studies.choices import Flag, ItemType
from studyapp.studies.definition import AnalysisPlan
from studyapp.studies.questionnaires import Placement, Questionnaire

# Equal answers are believable on a short scale that measures one thing, so those are never straight lines.
STRAIGHT_ITEMS = 10
STRAIGHT_MIXED_ITEMS = 5
ANSWER_FLAGS = (Flag.STRAIGHT_LINING, Flag.FAILED_CHECK)


def flag_answers(
    participant: Participant, placement: Placement, values: Mapping[str, Any], trial: Trial | None
) -> bool:
    """Add what is wrong with one response to the participant's flags, unsaved, and say whether anything was."""
    questionnaire = placement.questionnaire
    where = f"Task {trial.columns['order']}, {placement.name}" if trial else placement.name
    found = [
        (Flag.FAILED_CHECK, f"{where}: “{item.text}”")
        for item in questionnaire.items
        if not questionnaire.passes(item, values.get(item.key))
    ]
    if _is_straight_line(questionnaire, values):
        found.append((Flag.STRAIGHT_LINING, f"{where}: every rating is the same"))
    for flag, finding in found:
        participant.flags.setdefault(flag.value, []).append(finding)
    return bool(found)


def _is_straight_line(questionnaire: Questionnaire, values: Mapping[str, Any]) -> bool:
    rated = [
        item
        for item in questionnaire.items
        if item.type == ItemType.LIKERT and not item.expected and item.key in values
    ]
    mixed = len({(item.scale, item.reverse) for item in rated}) > 1
    enough = len(rated) >= (STRAIGHT_MIXED_ITEMS if mixed else STRAIGHT_ITEMS)
    return enough and len({values[item.key] for item in rated}) == 1


def is_screened_out(participant: Participant, plan: AnalysisPlan) -> bool:
    limit = plan.stop_after_failed_checks
    return limit is not None and len(participant.flags.get(Flag.FAILED_CHECK, [])) >= limit


@transaction.atomic
def review(sessions: QuerySet[Participant]) -> None:
    """Work out the flags of the sessions' finished tasks afresh, and apply the exclusion rules."""
    recorded = sessions.filter(version__isnull=False).select_related("version").defer("version__definition")
    people = {each.pk: each for each in recorded.select_for_update(of=["self"], no_key=True).order_by("pk")}
    if not people:
        return
    trials = defaultdict(list)
    for trial in Trial.objects.filter(participant__in=people).order_by("code"):
        trials[trial.participant_id].append(trial)
    captured = capture_summaries(trial for own in trials.values() for trial in own)
    timings = StepTiming.objects.filter(participant__in=people, step__regex=f":({'|'.join(STIMULUS_STEPS)})$")
    seconds = {(timing.participant_id, timing.step): timing.seconds for timing in timings}
    changed = []
    for person in people.values():
        route = Route(person)
        flags = {flag: found for flag, found in person.flags.items() if flag in ANSWER_FLAGS}
        for order, trial in enumerate(trials[person.pk], 1):
            served = seconds.get((person.pk, route.task(order).key))
            if served is not None or person.status == Participant.Status.COMPLETED:
                for flag, finding in _task_flags(captured[trial.pk], served, route.definition.plan):
                    if not (flag == Flag.TOO_FAST and trial.columns.get("timed_out")):
                        flags.setdefault(flag.value, []).append(f"Task {order}: {finding}")
        reason = person.exclusion_reason
        if not person.decided_by_staff and person.status == Participant.Status.COMPLETED:
            broken = [Flag(flag).label.lower() for flag in route.definition.plan.exclude if flag in flags]
            reason = f"By the study's rules: {'; '.join(broken)}." if broken else ""
        if (flags, reason) != (person.flags, person.exclusion_reason):
            person.flags, person.exclusion_reason = flags, reason
            changed.append(person)
    Participant.objects.bulk_update(changed, ["flags", "exclusion_reason"], 2000)


def _task_flags(
    capture: CaptureSummary, served_seconds: float | None, plan: AnalysisPlan
) -> Iterator[tuple[Flag, str]]:
    if capture.missing_batches:
        total = capture.batches + capture.missing_batches
        yield Flag.LOST_BATCHES, f"{capture.missing_batches} of {total} batches did not arrive"
    elif not capture.complete:
        yield Flag.LOST_BATCHES, "the end of a recording did not arrive"
    if not capture.moves:
        yield Flag.NO_CURSOR, "no movement was recorded"
    if capture.hidden_ms > 1000 * plan.max_hidden_seconds:
        yield Flag.LONG_HIDDEN, f"hidden for {capture.hidden_ms / 1000:.0f} s"
    # Part of a recording would make a slow reader look fast; the server's time can only be too long.
    seconds = (capture.duration_ms - capture.hidden_ms) / 1000 if capture.complete else served_seconds
    if seconds is not None and seconds < plan.min_task_seconds:
        yield Flag.TOO_FAST, f"done in {seconds:.1f} s"


def catch_up(study: Study) -> None:
    """Bring a study's sessions up to date: expire the idle ones, and look again at those that lacked samples."""
    places.expire_idle(study)
    review(places.sessions_of(study).filter(flags__has_key=Flag.LOST_BATCHES))


def decide_exclusion(*, participant: Participant, reason: str) -> None:
    """Leave the session out of analyses, whatever the rules say."""
    Participant.objects.filter(pk=participant.pk).update(exclusion_reason=reason, decided_by_staff=True)


@transaction.atomic
def undo_exclusion(*, participant: Participant) -> None:
    """Take back staff's exclusion, which restores what held before it, or overrule an exclusion by the rules."""
    unchanged = Participant.objects.filter(pk=participant.pk, exclusion_reason=participant.exclusion_reason)
    excluded = unchanged.exclude(exclusion_reason="")
    if participant.decided_by_staff:
        excluded.update(exclusion_reason="", decided_by_staff=F("kept_by_staff"))
        review(Participant.objects.filter(pk=participant.pk))
    else:
        excluded.update(exclusion_reason="", decided_by_staff=True, kept_by_staff=True)


@transaction.atomic
def follow_rules(*, participant: Participant) -> None:
    """Undo all that staff decided about the session."""
    session = Participant.objects.filter(pk=participant.pk)
    session.update(exclusion_reason="", decided_by_staff=False, kept_by_staff=False)
    review(session)
