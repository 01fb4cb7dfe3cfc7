"""Empty the runs that still count someone who withdrew, and record what tells when the others are out of date."""

import hashlib
import io
import json
import zipfile
from typing import Any

from django.db import migrations, models
from django.db.models import Count, TextField
from django.db.models.functions import MD5, Cast, Coalesce, Now


def fingerprint_models(apps: Any, schema_editor: Any) -> None:
    runs = apps.get_model("studyapp", "Run").objects
    for saved in apps.get_model("studyapp", "SavedModel").objects.exclude(run__kind="gestures").iterator(1):
        about = json.loads(zipfile.ZipFile(io.BytesIO(saved.data)).read("summary.json"))["about"]
        field = "fitted_model" if saved.run.kind == "gaze" else "applied_model"
        fingerprint = hashlib.sha256(json.dumps([about], sort_keys=True).encode()).hexdigest()
        runs.filter(pk=saved.run_id).update(**{field: fingerprint})


def empty_withdrawn(apps: Any, schema_editor: Any) -> None:
    runs = apps.get_model("studyapp", "Run").objects
    # The erased model's own file is gone, but its copies repeat its figures.
    errors = [run.summary["position"]["rmse"] for run in runs.filter(kind="gaze", out_of_date=True, status="finished")]
    appliers = runs.filter(kind="predicted_gaze", summary__model__position__rmse__in=[each for each in errors if each])
    emptied = list((appliers | runs.filter(out_of_date=True)).values_list("pk", flat=True))
    keys = apps.get_model("studyapp", "Unit").objects.filter(run__in=appliers).values("key")
    apps.get_model("studyapp", "Artifact").objects.filter(key__in=keys).only("pk").delete()
    for name in ("ResultTable", "SavedModel", "Unit"):
        apps.get_model("studyapp", name).objects.filter(run__in=emptied).only("pk").delete()
    runs.filter(pk__in=emptied).update(
        status="emptied",
        summary={},
        error="A participant withdrew, so all that this run had computed was erased.",
        ended_at=Coalesce("ended_at", Now()),
    )


def record_trial_states(apps: Any, schema_editor: Any) -> None:
    for stored in apps.get_model("studyapp", "ResultTable").objects.filter(name="recordings").iterator(1):
        import pandas as pd  # Every command loads this module.

        recordings = pd.read_parquet(io.BytesIO(stored.data)).set_index("trial_id")
        analysed = pd.read_parquet(io.BytesIO(stored.run.tables.get(name="trials").data)).set_index("trial_id")
        trials = apps.get_model("studyapp", "Trial").objects.filter(study=stored.run.study_id)
        fields = ("code", "columns", MD5(Cast("columns", TextField())), "fixations__pk", MD5("fixations__packed"))
        now = {code: rest for code, *rest in trials.values_list(*fields)}
        answers, gaze = [], []
        for code, then in analysed.loc[recordings.index].to_dict("index").items():
            columns, digest, fixations, gaze_digest = now.get(code, ({}, "", None, None))
            answers.append(digest if all(_same(then.get(name), value) for name, value in columns.items()) else "")
            seen = recordings["gaze_fingerprint"][code] if "gaze_fingerprint" in recordings else gaze_digest
            gaze.append(0 if pd.isna(seen) else fixations if seen == gaze_digest else -1)
        if "imported_areas" not in recordings:
            boxes = dict(trials.values_list("code").annotate(Count("areas")))
            recordings["imported_areas"] = [boxes.get(code, 0) for code in recordings.index]
        table = recordings.assign(answers_fingerprint=answers, gaze_fingerprint=gaze).reset_index()
        stored.columns, stored.data = list(table.columns), table.to_parquet(index=False, compression="zstd")
        stored.save()


def _same(then: Any, now: Any) -> bool:
    import pandas as pd

    return now is None if pd.isna(then) else then == now or str(then) == str(now)


class Migration(migrations.Migration):
    dependencies = [("studyapp", "0004_imported_variables")]

    operations = [
        migrations.AddField(
            "run",
            "withdrawn_at",
            models.DateTimeField(blank=True, help_text="Since when it counts someone who withdrew.", null=True),
        ),
        migrations.AddField("run", "fitted_model", models.CharField(blank=True, default="", max_length=64)),
        migrations.AddField("run", "applied_model", models.CharField(blank=True, default="", max_length=64)),
        migrations.AlterField(
            "run",
            "status",
            models.CharField(
                choices=[
                    ("running", "Running"),
                    ("finished", "Finished"),
                    ("failed", "Failed"),
                    ("cancelled", "Cancelled"),
                    ("emptied", "Emptied"),
                ],
                default="running",
                max_length=16,
            ),
        ),
        migrations.RunSQL("SET CONSTRAINTS ALL IMMEDIATE"),  # A table with checks pending cannot be altered.
        migrations.RunPython(fingerprint_models),
        migrations.RunPython(empty_withdrawn),
        migrations.RunPython(record_trial_states),
        migrations.RemoveField("run", "out_of_date"),
        migrations.RunSQL("SET CONSTRAINTS ALL DEFERRED"),
    ]
