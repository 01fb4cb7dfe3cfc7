"""The list of steps that a participant goes through. The server alone knows which one is current."""

import re
from dataclasses import dataclass
from enum import StrEnum

from studyapp.models import Participant
from studyapp.models.drafts import Place
from studyapp.studies.definition import Definition, definition_of
from studyapp.studies.questionnaires import Placement


class Kind(StrEnum):
    QUESTIONNAIRE = "questionnaire"
    RANKING = "ranking"
    INSTRUCTIONS = "instructions"
    CALIBRATION = "calibration"
    BRIEF = "brief"  # What to search for, read before the recording starts.
    ARTICLE = "article"
    SEARCH = "search"


@dataclass(frozen=True)
class Step:
    kind: Kind
    order: int = 0  # The task that it belongs to, from 1.
    placement: Placement | None = None

    @property
    def key(self) -> str:
        """The name under which it is stored, such as ranking, task1:article or task2.post_panas."""
        task = f"task{self.order}" if self.order else ""
        if self.placement:
            return f"{task or self.placement.place}.{self.placement.name}"
        return f"{task}:{self.kind}" if task else str(self.kind)

    @property
    def is_task(self) -> bool:
        return self.kind in (Kind.ARTICLE, Kind.SEARCH)


def step_label(key: str) -> str:
    """Return a step's name for staff: "Task 2: post panas" for task2.post_panas."""
    spaced = re.sub(r"^task(\d+)", r"task \1", key).replace("_", " ")
    return re.sub("[.:]", ": ", spaced).capitalize()


def steps_of(definition: Definition, *, in_lab: bool) -> list[Step]:
    """Return all that lies between consent and debrief."""

    def questionnaires(place: Place, order: int = 0) -> list[Step]:
        return [Step(Kind.QUESTIONNAIRE, order, placement) for placement in definition.placements(place)]

    steps = questionnaires(Place.ENTRY)
    if definition.needs_ranking:
        steps.append(Step(Kind.RANKING))
    if definition.instructions:
        steps.append(Step(Kind.INSTRUCTIONS))
    kinds = [Kind.CALIBRATION] if in_lab else []
    kinds += [Kind.ARTICLE] if definition.kind == "reading" else [Kind.BRIEF, Kind.SEARCH]
    for order in range(1, definition.task_count + 1):
        steps += questionnaires(Place.BEFORE_TASK, order)
        steps += [Step(kind, order) for kind in kinds]
        steps += questionnaires(Place.AFTER_TASK, order)
    return steps + questionnaires(Place.EXIT)


class Route:
    """One participant's definition and steps, which later versions of the study never change."""

    def __init__(self, participant: Participant) -> None:
        version = participant.version
        self.definition = definition_of(version) if version else Definition.model_validate(participant.draft)
        self.steps = steps_of(self.definition, in_lab=participant.in_lab)

    def find(self, key: str) -> Step:
        return next(step for step in self.steps if step.key == key)

    def position(self, step: Step) -> int:
        """Count from 1."""
        return [each.key for each in self.steps].index(step.key) + 1

    def after(self, step: Step) -> Step | None:
        return next(iter(self.steps[self.position(step) :]), None)

    def task(self, order: int) -> Step:
        return next(step for step in self.steps if step.is_task and step.order == order)
