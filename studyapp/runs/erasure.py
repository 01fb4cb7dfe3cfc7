"""Taking a withdrawn participant out of what runs have stored."""

from studyapp.models import Artifact, Participant, Run, SavedModel, Unit


def forget_participant(participant: Participant) -> None:
    """Erase the person's rows in every run, and mark the runs that analysed them as out of date.

    The caller holds the study's row, so that no run starts meanwhile.
    """
    from studyapp.runs import engine, storage

    trial_ids = list(participant.trials.values_list("code", flat=True))
    runs, theirs = Run.objects.filter(study=participant.study_id), []
    # With the runs' rows held, no worker can store more.
    for run in runs.select_for_update(no_key=True).order_by("pk"):
        analysed = storage.load_table(run, "trials")
        # A later import may have given the person trials that the run knew under a stand-in's name.
        names = {participant.code, *analysed.loc[analysed["trial_id"].isin(trial_ids), "participant_id"]}
        own = {"participant_id": list(names), "trial_id": trial_ids}
        personal = run.tables.filter(columns__has_any_keys=list(own)).values_list("name", flat=True)
        if analysed["participant_id"].isin(names).any():
            theirs.append(run.pk)
            engine.end_run(run, Run.Status.CANCELLED, "A participant withdrew during the run. Start it again.")
        else:
            personal = personal.filter(name="left_out")
        for name in list(personal):
            table = storage.load_table(run, name)
            rows = table[[column for column in own if column in table]].isin(own).any(axis="columns")
            if rows.any():
                storage.store_table(run, name, table[~rows])
    runs.filter(pk__in=theirs).update(out_of_date=True)
    # These hold the person's gestures in forms that cannot be picked apart.
    # Work that a run without them shares holds none.
    used, shared = (
        Unit.objects.filter(run__in=each).values("key") for each in (theirs, runs.filter(out_of_date=False))
    )
    Artifact.objects.filter(study=participant.study_id, key__in=used).exclude(key__in=shared).only("pk").delete()
    SavedModel.objects.filter(run__in=theirs).only("pk").delete()
