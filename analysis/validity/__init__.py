"""Fifteen internal validity indices, for many partitions of the same points."""

from analysis.validity.indices import HIGH_IS_GOOD, INDICES, MAX_POINTS, Scorer, finite_matrix, validity_indices

__all__ = ["HIGH_IS_GOOD", "INDICES", "MAX_POINTS", "Scorer", "finite_matrix", "validity_indices"]
