"""The database's tables. A recorded, an imported and a simulated trial are the same rows."""

from studyapp.models.participation import Answer, Participant, Trial
from studyapp.models.runs import Artifact, ResultTable, Run, SavedModel, Unit
from studyapp.models.studies import Membership, Study, StudyVersion

__all__ = [
    "Answer",
    "Artifact",
    "Membership",
    "Participant",
    "ResultTable",
    "Run",
    "SavedModel",
    "Study",
    "StudyVersion",
    "Trial",
    "Unit",
]
