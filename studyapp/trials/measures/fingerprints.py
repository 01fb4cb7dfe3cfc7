"""Telling whether a trial's stored measures still fit its data."""

from collections.abc import Iterable

from django.db.models import BooleanField, QuerySet, TextField
from django.db.models.expressions import RawSQL

from studyapp.models import Trial, TrialMeasures

VERSION = 2  # Raise it when a measure is added or changed, and every trial is measured again.
KEPT = "kept"  # The fingerprint of measures whose samples have been erased.
USED_COLUMNS = ("words", "viewport_width", "viewport_height", "page_height", "result_order")

# Batches, areas and layouts are only ever added. Fixations are replaced by a new row.
_FINGERPRINT = f"""json_build_array(
    {VERSION},
    (SELECT sum(batch_count) FROM studyapp_pageload WHERE trial_id = studyapp_trial.id),
    (SELECT count(*) FROM studyapp_area WHERE trial_id = studyapp_trial.id),
    (SELECT count(*) FROM studyapp_importedlayouts WHERE trial_id = studyapp_trial.id),
    (SELECT id FROM studyapp_fixations WHERE trial_id = studyapp_trial.id),
    {", ".join(f"studyapp_trial.columns -> '{name}'" for name in USED_COLUMNS)}
)::text"""
_IS_CURRENT = f"""coalesce(
    (SELECT fingerprint FROM studyapp_trialmeasures WHERE trial_id = studyapp_trial.id) IN ('{KEPT}', {_FINGERPRINT}),
    false
)"""


def with_fingerprints(trials: QuerySet[Trial]) -> QuerySet[Trial]:
    return trials.annotate(fingerprint=RawSQL(_FINGERPRINT, [], TextField()))


def measured(trials: QuerySet[Trial]) -> QuerySet[Trial]:
    """Return the trials whose stored measures fit their data. It cannot be a subquery."""
    return trials.filter(RawSQL(_IS_CURRENT, [], BooleanField()))


def unmeasured(trials: QuerySet[Trial]) -> QuerySet[Trial]:
    """Return the trials that have no stored measures, or whose data has changed since. It cannot be a subquery."""
    return trials.filter(RawSQL(f"NOT {_IS_CURRENT}", [], BooleanField()))


def keep_measures(trials: Iterable[Trial]) -> None:
    """Keep the trials' stored measures as they are for good. Call it before erasing their samples."""
    TrialMeasures.objects.filter(trial__in=trials).update(fingerprint=KEPT)
