"""Changing a draft so that it always remains a valid definition."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import IntegrityError, transaction

from analysis.errors import InputError
from studyapp.models import Draft, Study
from studyapp.studies import drafts
from studyapp.studies.definition import definition_of
from studyapp.studies.pool import check_pool
from studyapp.studies.presets import instruments


def lock_draft(study: Study) -> None:
    """Queue behind other changes to the draft, until the transaction ends. Participants are not held up."""
    Draft.objects.select_for_update().get(study=study)


@contextmanager
def editing(study: Study) -> Iterator[None]:
    """Make a change to the draft, all or nothing. One that breaks a rule or a limit raises InputError."""
    with transaction.atomic():
        lock_draft(study)
        try:
            yield
        except IntegrityError:
            raise InputError(
                "The draft was changed elsewhere at the same moment. Look at it, then try again."
            ) from None
        check_pool(study.articles.values_list("body", flat=True))
        draft = drafts.draft_definition(study)
        if study.images.exists():
            definitions = [draft, *map(definition_of, study.versions.defer("definition"))]
            shown = {picture.digest for definition in definitions for picture in definition.pictures()}
            pooled = {image["digest"] for image in study.articles.values_list("image", flat=True) if image}
            study.images.exclude(digest__in=shown | pooled).delete()


def add_instrument(*, study: Study, key: str) -> None:
    """Add a copy of a built-in questionnaire, which the experimenter may then reword."""
    if key not in instruments():
        raise InputError("There is no such built-in questionnaire.")
    with editing(study):
        if study.questionnaires.filter(key=key).exists():
            raise InputError("The study already has this questionnaire.")
        drafts.add_questionnaire(study=study, questionnaire=instruments()[key])


def move_questionnaire(*, study: Study, pk: int, by: int) -> None:
    """Ask a questionnaire earlier (-1) or later (1) than its neighbour."""
    with editing(study):
        rows = list(study.questionnaires.all())
        at = [row.pk for row in rows].index(pk)
        rows.insert(max(0, at + by), rows.pop(at))
        for position, row in enumerate(rows):
            row.position = position
        study.questionnaires.bulk_update(rows, ["position"])


def known_genres(study: Study) -> dict[str, str]:
    """Return the study's genres by their lower case, so that "Science" and "science" stay one genre."""
    return {genre.casefold(): genre for genre in study.articles.values_list("genre", flat=True) if genre}
