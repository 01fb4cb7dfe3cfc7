"""Scale scores, tests, corrections and the descriptive tables of a study."""

from analysis.stats.describe import describe_study
from analysis.stats.scales import cronbach_alpha, keyed_answers, score_scale
from analysis.stats.target import Target, resolve_target, usable_targets

__all__ = [
    "Target",
    "cronbach_alpha",
    "describe_study",
    "keyed_answers",
    "resolve_target",
    "score_scale",
    "usable_targets",
]
