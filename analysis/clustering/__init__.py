"""The sweep: five clustering algorithms, over a grid of settings and representations, each partition scored."""

from analysis.clustering.grid import ALGORITHMS
from analysis.clustering.partitions import checked_points, refit
from analysis.clustering.representations import PAPER_REPRESENTATIONS, REPRESENTATIONS, Representation
from analysis.clustering.settings import AGGREGATIONS, GRIDS, MAX_CLUSTERS, SweepSettings
from analysis.clustering.units import REPEAT, SCORED, merge_units, plan_units, run_unit, sweep

__all__ = [
    "AGGREGATIONS",
    "ALGORITHMS",
    "GRIDS",
    "MAX_CLUSTERS",
    "PAPER_REPRESENTATIONS",
    "REPEAT",
    "REPRESENTATIONS",
    "SCORED",
    "Representation",
    "SweepSettings",
    "checked_points",
    "merge_units",
    "plan_units",
    "refit",
    "run_unit",
    "sweep",
]
