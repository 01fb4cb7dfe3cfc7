"""Give summaries a version, and bring the gesture runs of release 0.1.0 to version 2."""

import io
from typing import Any

from django.db import migrations, models

PREDICTION_KEYS = (
    *("verdict", "finding", "target", "metric", "procedure", "participants", "trials"),
    *("auc", "auc_low", "auc_high", "time_only_auc", "rho", "rho_low", "rho_high", "time_only_rho"),
    *("gain", "gain_low", "gain_high", "p_value", "beyond_time_p_value", "new_stimuli_p_value"),
    *("accuracy", "balanced_accuracy", "majority"),
)
PAPER_KEYS = ("classifiers", "classifiers_held_out", "classifiers_skipped", "frequency_test")
TEST_KEYS = ("test", "n", "statistic", "z", "r", "rank_biserial", "p_value")


def upgrade_gesture_runs(apps: Any, schema_editor: Any) -> None:
    for run in apps.get_model("studyapp", "Run").objects.filter(kind="gestures", status="finished").iterator(1):
        import pandas as pd  # Every command loads this module.

        run.summary, run.summary_version = _version_2(run.summary), 2
        run.save(update_fields=["summary", "summary_version"])
        _add_columns(
            run,
            "configurations",
            largest_share=lambda table: pd.Series(index=table.index, dtype=float),
            paper_set_aside=lambda table: pd.Series(index=table.index, dtype="str"),
        )
        lengths = _read(run.tables.get(name="traces")).set_index("trial_id")["reading_ms"]
        _add_columns(run, "recordings", duration_ms=lambda table, ms=lengths: table["trial_id"].map(ms).fillna(0))


def _version_2(summary: dict[str, Any]) -> dict[str, Any]:
    """In version 2 a key that does not apply is null, and never absent."""
    prediction = dict.fromkeys(PREDICTION_KEYS) | summary["prediction"]
    if (procedure := prediction["procedure"]) and "cosine_terms" not in procedure:
        procedure["cosine_terms"] = procedure.pop("bends", 0)
    paper = dict.fromkeys(PAPER_KEYS) | summary["paper"]
    paper["vocabulary"] = {"screening": None} | paper["vocabulary"]
    if paper["frequency_test"] is not None:
        paper["frequency_test"] = dict.fromkeys(TEST_KEYS) | paper["frequency_test"]
    if check := summary["manipulation"]:
        check["robust"] = dict.fromkeys([*TEST_KEYS, "dropped", "mean_0", "mean_1"]) | check["robust"]
    return {"scores_left_out": []} | summary | {"prediction": prediction, "paper": paper}


def _read(stored: Any) -> Any:
    import pandas as pd

    return pd.read_parquet(io.BytesIO(stored.data))


def _add_columns(run: Any, name: str, **columns: Any) -> None:
    stored = run.tables.get(name=name)
    table = _read(stored).assign(**{key: make for key, make in columns.items() if key not in stored.columns})
    stored.columns, stored.data = list(table.columns), table.to_parquet(index=False, compression="zstd")
    stored.save()


class Migration(migrations.Migration):
    dependencies = [("studyapp", "0006_session_access")]

    operations = [
        migrations.AlterField("run", "kind", models.CharField(help_text="Its kind of analysis.", max_length=32)),
        migrations.AlterField(
            "run", "label", models.TextField(blank=True, help_text="The trials column that it is about.")
        ),
        migrations.AddField(
            "run",
            "variables",
            models.JSONField(default=list, help_text="What the columns of its trials meant when it began."),
        ),
        migrations.AddField("run", "summary_version", models.PositiveSmallIntegerField(default=1)),
        migrations.RunSQL("SET CONSTRAINTS ALL IMMEDIATE"),  # A table with checks pending cannot be altered later.
        migrations.RunPython(upgrade_gesture_runs),
        migrations.RunSQL("SET CONSTRAINTS ALL DEFERRED"),
    ]
