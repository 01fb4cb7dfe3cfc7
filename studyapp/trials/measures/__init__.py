"""The stored measures of trials: computed once, and again only when a trial's data changes."""

from studyapp.trials.measures.computing import measure, measure_chunk, stale_chunks
from studyapp.trials.measures.fingerprints import keep_measures
from studyapp.trials.measures.tables import (
    area_measures_table,
    chosen_measures,
    heat_table,
    measures_table,
    with_measures,
)
from studyapp.trials.measures.variables import Measures, measure_variables

__all__ = [
    "Measures",
    "area_measures_table",
    "chosen_measures",
    "heat_table",
    "keep_measures",
    "measure",
    "measure_chunk",
    "measure_variables",
    "measures_table",
    "stale_chunks",
    "with_measures",
]
