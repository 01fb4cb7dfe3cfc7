"""The one sentence that ends a prediction."""

import numpy as np

from analysis.prediction.evidence import Evidence
from analysis.prediction.intervals import Estimate
from analysis.prediction.procedure import Task
from analysis.stats.comparisons import ALPHA
from analysis.stats.study import Study
from analysis.stats.target import Target

MIN_PARTICIPANTS = 6
MIN_PARTICIPANTS_OF_A_CLASS = 3


def obstacle(study: Study, target: Target) -> tuple[str, str] | None:
    """Return the finding and the verdict for a study that allows no prediction."""
    if len(study) == 0:
        return "no_data", f"Nothing to predict: no trial has both gestures and a value of {target.column}."
    if np.ptp(study.y) == 0:
        value = target.classes[int(study.y[0])] if target.classes else f"{study.y[0]:g}"
        return "no_variation", f"Nothing to predict: {target.column} is {value} in every trial."
    opening = f"Too few participants to say whether the cursor predicts {target.phrase}"
    if study.n_people < MIN_PARTICIPANTS:
        return "too_few", f"{opening}: the study has {study.n_people} and needs at least {MIN_PARTICIPANTS}."
    values, counts = np.unique(study.y, return_counts=True)
    commonest = values[counts.argmax()]
    checks = [(f"a value other than {commonest:g}", study.y != commonest)]
    if target.classes:
        checks = [(f"the value {name}", study.y == code) for code, name in enumerate(target.classes)]
    for what, rows in checks:
        if (count := len(np.unique(study.people[rows]))) < MIN_PARTICIPANTS_OF_A_CLASS:
            need = f"at least {MIN_PARTICIPANTS_OF_A_CLASS} are needed"
            return "too_few", f"{opening}: only {count} {'has' if count == 1 else 'have'} {what}, and {need}."
    return None


def verdict(subject: str, task: Task, evidence: Evidence) -> tuple[str, str]:
    """Return the finding, as a key, and the sentence."""
    estimates, test = evidence.estimates, evidence.test
    cursor, time = estimates["cursor"], estimates["time"]

    def figure(estimate: Estimate) -> str:
        return f"{'AUC' if task.binary else 'ρ'} {estimate.value:.2f}"

    figures = f"{figure(cursor)}, 95% interval {cursor.low:.2f} to {cursor.high:.2f}, p = {test.p_value:.3f}"
    if test.smallest_p >= ALPHA:
        reason = f"even a perfect prediction could be chance ({figures})"
        return "too_few", f"Too few participants to say whether the cursor predicts {subject}: {reason}."
    if not test.finds_skill:
        ending = f"or adds anything to reading time alone ({figure(time)})"
        return "no_evidence", f"There is no evidence that the cursor predicts {subject} ({figures}) {ending}."
    adds = evidence.beyond_time.finds_skill and cursor.value > time.value
    link = " and adds to" if adds else ", but there is no evidence that it adds to"
    sentence = (
        f"The cursor predicts {subject} in new participants ({figures}){link} reading time alone ({figure(time)})"
    )
    if "order" in estimates and estimates["order"].low > task.chance and evidence.gain_over("order").low <= 0:
        sentence += f"; task order alone could explain it ({figure(estimates['order'])})"
    if "stimulus" in estimates and estimates["stimulus"].low > task.chance:
        if evidence.new_stimuli is None:
            sentence += f"; the stimulus alone could explain it ({figure(estimates['stimulus'])})"
        elif not evidence.new_stimuli.finds_skill:
            sentence += f"; it is not shown to hold for new stimuli ({figure(estimates['stimuli_held_out'])})"
    return "adds_to_time" if adds else "predicts", f"{sentence}."
