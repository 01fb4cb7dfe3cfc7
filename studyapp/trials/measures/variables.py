"""Which measures a study's trials have. Nothing is computed to tell."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Count

from analysis import measures as library
from analysis.variables import Variable
from studyapp.caching import until_next_commit
from studyapp.capture.selectors import areas_table
from studyapp.models import Fixations, PageLoad, Study, Trial, TrialMeasures

# The named areas are those of the latest trials.
MEASURED_TRIALS = 10_000
UNMEASURED_TRIALS = 200


class Measures(NamedTuple):
    of_trial: dict[str, Variable]  # By name.
    of_areas: dict[tuple[str, str, str], Variable]  # By area, source and area measure.

    @classmethod
    def of(cls, study: Study) -> "Measures":
        return cls(trial_variables(study), named_area_variables(study))

    @property
    def variables(self) -> list[Variable]:
        return [*self.of_trial.values(), *self.of_areas.values()]


def measure_variables(study: Study) -> list[Variable]:
    """Return the measures of the study's trials: those of a whole trial, then those of each named area."""
    return Measures.of(study).variables


def has_reaches(study: Study) -> bool:
    """Say whether the study's trials may be single reaches. Reading a page is none."""
    return study.kind in (Study.Kind.SEARCH, Study.Kind.IMPORTED)


def trial_variables(study: Study) -> dict[str, Variable]:
    """Return the measures of a whole trial. An imported table of answers has none."""
    if study.kind == Study.Kind.IMPORTED and not PageLoad.objects.filter(trial__study=study).exists():
        return {}
    left_out = () if has_reaches(study) else library.REACH_MEASURES
    return {name: variable for name, variable in library.TRIAL_MEASURES.items() if name not in left_out}


@until_next_commit
def named_area_variables(study: Study) -> dict[tuple[str, str, str], Variable]:
    """Return the measures of the study's named areas, by area, source and area measure."""
    trials = Trial.objects.filter(study=study, participant__is_preview=False).order_by("-pk")
    measured = TrialMeasures.objects.filter(pk__in=trials.filter(measures__isnull=False).values("pk")[:MEASURED_TRIALS])
    counts: Counter[str] = Counter()
    for names, count in measured.values_list("named_areas").annotate(Count("pk")):
        counts.update(dict.fromkeys(names, count))
    if new := list(trials.filter(measures=None).only("code")[:UNMEASURED_TRIALS]):
        counts.update(library.named_area_counts(areas_table(new)))
    has = {"cursor": bool(trial_variables(study)), "gaze": Fixations.objects.filter(trial__study=study).exists()}
    return library.area_variables(counts, [source for source in has if has[source]])
