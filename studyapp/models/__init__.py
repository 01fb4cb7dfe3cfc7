"""The database's tables. A recorded, an imported and a simulated trial are the same rows."""

from studyapp.models.participation import Answer, Participant, Trial
from studyapp.models.studies import Membership, Study, StudyVersion

__all__ = ["Answer", "Membership", "Participant", "Study", "StudyVersion", "Trial"]
