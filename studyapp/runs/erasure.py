"""Taking a withdrawn participant out of what runs have stored."""

from django.db import transaction

from studyapp.capture.services import erase_traces
from studyapp.models import Artifact, Participant, Run, SavedModel, Study


@transaction.atomic
def forget_participant(participant: Participant) -> None:
    """Erase the person's traces and their rows in every run, and mark the runs that analysed them as out of date."""
    from studyapp.runs import engine, storage

    erase_traces(participant.trials.all())
    own = {"participant_id": [participant.code], "trial_id": list(participant.trials.values_list("code", flat=True))}
    # With the study's row held no run can start, and with the runs' rows held no worker can store more.
    Study.objects.select_for_update(no_key=True).get(pk=participant.study_id)
    for run in Run.objects.select_for_update(no_key=True).filter(study=participant.study_id).order_by("pk"):
        analysed = participant.code in set(storage.load_table(run, "trials")["participant_id"])
        personal = run.tables.filter(columns__has_any_keys=list(own)).values_list("name", flat=True)
        for name in list(personal):
            table = storage.load_table(run, name)
            theirs = table[[column for column in own if column in table]].isin(own).any(axis="columns")
            if theirs.any():
                storage.store_table(run, name, table[~theirs])
        if analysed:
            Run.objects.filter(pk=run.pk).update(out_of_date=True)
            engine.end_run(run, Run.Status.CANCELLED, "A participant withdrew during the run. Start it again.")
            # These hold the person's gestures in forms that cannot be picked apart.
            Artifact.objects.filter(study=run.study_id, key__in=run.units.values("key")).only("pk").delete()
            SavedModel.objects.filter(run=run).only("pk").delete()
