"""Simulated readers: cursor traces and questionnaire answers, with an effect of a chosen size and kind."""

from analysis.simulation.answers import SCALES, draw_feelings, likert_answers
from analysis.simulation.reader import Effect, Page, Person
from analysis.simulation.study import SimulatedStudy, simulate_study
from analysis.simulation.trace import simulate_trace

__all__ = [
    "SCALES",
    "Effect",
    "Page",
    "Person",
    "SimulatedStudy",
    "draw_feelings",
    "likert_answers",
    "simulate_study",
    "simulate_trace",
]
