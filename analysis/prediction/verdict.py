"""The one sentence that ends a prediction."""

import numpy as np

from analysis.prediction.intervals import Bootstrap, Estimate
from analysis.prediction.procedure import PermutationTest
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
    opening = f"Too few participants to say whether the cursor predicts {target.column}"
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


def verdict(
    column: str,
    estimates: dict[str, Estimate],
    test: PermutationTest,
    beyond_time: PermutationTest,
    bootstrap: Bootstrap,
) -> tuple[str, str]:
    """Return the finding, as a key, and the sentence."""
    metric, chance = "AUC" if bootstrap.task.binary else "ρ", bootstrap.task.chance
    cursor, time = estimates["cursor"], estimates["time"]

    def figure(estimate: Estimate) -> str:
        return f"{metric} {estimate.value:.2f}"

    figures = f"{figure(cursor)}, 95% interval {cursor.low:.2f} to {cursor.high:.2f}, p = {test.p_value:.3f}"
    if test.smallest_p >= ALPHA:
        reason = f"even a perfect prediction could be chance ({figures})"
        return "too_few", f"Too few participants to say whether the cursor predicts {column}: {reason}."
    if not test.finds_skill(chance):
        ending = f"or adds anything to reading time alone ({figure(time)})"
        return "no_evidence", f"There is no evidence that the cursor predicts {column} ({figures}) {ending}."
    adds = beyond_time.finds_skill(chance) and cursor.value > time.value
    link = " and adds to" if adds else ", but there is no evidence that it adds to"
    sentence = f"The cursor predicts {column} in new participants ({figures}){link} reading time alone ({figure(time)})"
    order, stimulus, crossed = (estimates.get(key) for key in ("order", "stimulus", "stimuli_held_out"))
    if order and order.low > chance and bootstrap.gain(cursor, order).low <= 0:
        sentence += f"; task order alone could explain it ({figure(order)})"
    if stimulus and crossed and stimulus.low > chance >= crossed.low:
        sentence += f"; it is not shown to hold for new stimuli ({figure(crossed)})"
    return "adds_to_time" if adds else "predicts", f"{sentence}."
