"""Predicting a label from a trial's gestures: the 2014 paper's way, and a way that holds out participants."""

from analysis.prediction.metrics import classification_metrics
from analysis.prediction.model import Model, load_model
from analysis.prediction.paper import evaluate_paper
from analysis.prediction.profiles import trial_profiles
from analysis.prediction.robust import evaluate_robust
from analysis.stats.target import Target, resolve_target, usable_targets

__all__ = [
    "Model",
    "Target",
    "classification_metrics",
    "evaluate_paper",
    "evaluate_robust",
    "load_model",
    "resolve_target",
    "trial_profiles",
    "usable_targets",
]
