"""The schema in one step, for an empty database. One that has some of the replaced migrations takes the rest."""

import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import studyapp.models.drafts
import studyapp.models.live


class Migration(migrations.Migration):
    replaces = [
        ("studyapp", "0001_initial"),
        ("studyapp", "0002_withdrawal_imported_ids"),
        ("studyapp", "0003_run_area"),
        ("studyapp", "0004_imported_variables"),
        ("studyapp", "0005_run_withdrawals"),
        ("studyapp", "0006_session_access"),
        ("studyapp", "0007_run_summaries"),
        ("studyapp", "0008_areas_and_measures"),
        ("studyapp", "0009_draft_as_document"),
        ("studyapp", "0010_platforms_and_shuffling"),
        ("studyapp", "0011_variable_levels"),
        ("studyapp", "0012_live_sites"),
        ("studyapp", "0013_gaze_sync"),
        ("studyapp", "0014_presses_and_filters"),
    ]

    initial = True

    dependencies = [
        ("auth", "__first__"),
    ]

    operations = [
        migrations.CreateModel(
            name="Study",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "slug",
                    models.SlugField(
                        help_text="Used in links and commands.", max_length=80, unique=True, verbose_name="short name"
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("reading", "Reading"),
                            ("search", "Search"),
                            ("pages", "Stored pages"),
                            ("imported", "Imported"),
                            ("live", "Live site"),
                        ],
                        default="reading",
                        max_length=16,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("draft", "Draft"), ("open", "Open"), ("paused", "Paused"), ("closed", "Closed")],
                        default="draft",
                        max_length=16,
                    ),
                ),
                ("simulated", models.BooleanField(default=False, editable=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "quota",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="How many people should complete the study. Leave it empty for no limit.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                    ),
                ),
                (
                    "idle_minutes",
                    models.PositiveIntegerField(
                        default=60,
                        help_text="A session that is silent for this long expires, and its place is given out again.",
                        validators=[
                            django.core.validators.MinValueValidator(5),
                            django.core.validators.MaxValueValidator(10080),
                        ],
                        verbose_name="idle limit, in minutes",
                    ),
                ),
                (
                    "lab_mode",
                    models.BooleanField(
                        default=False,
                        help_text="Full screen, with a pause before each task to calibrate an eye tracker.",
                    ),
                ),
                (
                    "recruitment",
                    models.CharField(
                        choices=[
                            ("open_link", "An open link"),
                            ("lab_codes", "One-time lab codes"),
                            ("prolific", "Prolific"),
                            ("connect", "CloudResearch Connect"),
                            ("sona", "SONA"),
                            ("other", "Another platform"),
                        ],
                        default="open_link",
                        max_length=16,
                    ),
                ),
                (
                    "id_parameter",
                    models.CharField(
                        blank=True,
                        help_text="If the platform opens …/?pid=123, it is pid.",
                        max_length=50,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[A-Za-z0-9_.-]+\\Z", "Give its name alone, such as pid."
                            )
                        ],
                        verbose_name="parameter that carries the id",
                    ),
                ),
                (
                    "completion_url",
                    models.CharField(
                        blank=True,
                        help_text="Where people go when they finish: SONA's client-side completion URL, Connect's redirect URL, or any address. In it, {id} becomes the person's id, and {code} the completion code.",
                        max_length=1000,
                        validators=[django.core.validators.URLValidator(schemes=["https", "http"])],
                        verbose_name="completion address",
                    ),
                ),
                (
                    "unfinished_url",
                    models.CharField(
                        blank=True,
                        help_text="In it, {id} becomes the person's id, {outcome} the way they left, and {code} its return code.",
                        max_length=1000,
                        validators=[django.core.validators.URLValidator(schemes=["https", "http"])],
                        verbose_name="address for people who do not finish",
                    ),
                ),
                ("completed_code", models.CharField(blank=True, max_length=64, verbose_name="completion code")),
                ("no_consent_code", models.CharField(blank=True, max_length=64, verbose_name="consent refused")),
                ("wrong_device_code", models.CharField(blank=True, max_length=64, verbose_name="wrong device")),
                ("quota_full_code", models.CharField(blank=True, max_length=64, verbose_name="study full")),
                ("expired_code", models.CharField(blank=True, max_length=64, verbose_name="dropped out")),
                ("failed_check_code", models.CharField(blank=True, max_length=64, verbose_name="screened out")),
                ("withdrawn_code", models.CharField(blank=True, max_length=64, verbose_name="withdrew")),
            ],
            options={
                "verbose_name_plural": "studies",
            },
        ),
        migrations.CreateModel(
            name="RetiredLink",
            fields=[
                ("slug", models.SlugField(max_length=80, primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="StudyVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="versions", to="studyapp.study"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("definition", models.JSONField()),
                ("published_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("study", "number"), name="one_version_per_number")],
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="memberships", to="studyapp.study"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "role",
                    models.CharField(choices=[("experimenter", "Experimenter"), ("analyst", "Analyst")], max_length=16),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("study", "user"), name="one_role_per_study")],
            },
        ),
        migrations.CreateModel(
            name="LabCode",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lab_codes",
                        to="studyapp.study",
                    ),
                ),
                ("code", models.CharField(max_length=16)),
                ("used", models.BooleanField(default=False)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("study", "code"), name="one_of_each_lab_code")],
            },
        ),
        migrations.CreateModel(
            name="Withdrawal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="withdrawals", to="studyapp.study"
                    ),
                ),
                ("recruitment_id", models.CharField(blank=True, max_length=200)),
                ("had_completed", models.BooleanField()),
                ("return_code", models.TextField(blank=True)),
                ("code_digest", models.CharField(blank=True, max_length=64)),
                ("date", models.DateField(default=django.utils.timezone.localdate)),
                ("imported_ids", models.JSONField(blank=True, default=list)),
            ],
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="draft", to="studyapp.study"
                    ),
                ),
                ("definition", models.JSONField()),
                (
                    "rating_token",
                    models.CharField(
                        default=studyapp.models.drafts.new_rating_token, editable=False, max_length=32, unique=True
                    ),
                ),
                ("rating_open", models.BooleanField(default=False, editable=False)),
            ],
        ),
        migrations.CreateModel(
            name="Asset",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="assets", to="studyapp.study"
                    ),
                ),
                ("digest", models.CharField(db_index=True, max_length=64)),
                ("content_type", models.CharField(max_length=16)),
                ("data", models.BinaryField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("study", "digest"), name="one_image_per_digest")],
            },
        ),
        migrations.CreateModel(
            name="Rater",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="raters", to="studyapp.study"
                    ),
                ),
                (
                    "token",
                    models.CharField(default=studyapp.models.drafts.new_rating_token, max_length=32, unique=True),
                ),
                ("scores", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="Site",
            fields=[
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="site",
                        serialize=False,
                        to="studyapp.study",
                    ),
                ),
                ("key", models.CharField(default=studyapp.models.live.new_key, max_length=16, unique=True)),
                ("salt", models.CharField(default=studyapp.models.live.new_key, max_length=16)),
                ("origins", models.JSONField(default=list)),
                ("selector", models.CharField(blank=True, max_length=500)),
                ("parameters", models.JSONField(default=list)),
                ("masks", models.JSONField(default=list)),
                ("hash_routes", models.BooleanField(default=False)),
                ("prompt", models.BooleanField(default=True)),
                (
                    "prompt_text",
                    models.CharField(
                        default="May we measure how you read this site? We would record your cursor and scrolling, never what you type, and keep a random number in your browser.",
                        max_length=500,
                    ),
                ),
                ("prompt_yes", models.CharField(default="Yes", max_length=40)),
                ("prompt_no", models.CharField(default="No", max_length=40)),
                (
                    "poll_percent",
                    models.FloatField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "poll_question",
                    models.CharField(default="I found the news article interesting to read.", max_length=200),
                ),
                ("poll_answers", models.JSONField(default=studyapp.models.live.agreement_scale)),
                ("poll_skip", models.CharField(default="No, thanks", max_length=40)),
                ("poll_thanks", models.CharField(default="Thank you.", max_length=100)),
                ("variants", models.JSONField(default=list)),
                ("shares", models.JSONField(default=list)),
                ("assigns_variants", models.BooleanField(default=True)),
                ("outcome", models.CharField(default="engaged_ms", max_length=50)),
                (
                    "window_hours",
                    models.PositiveIntegerField(
                        default=24,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(720),
                        ],
                    ),
                ),
                ("test_began_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "sampling_percent",
                    models.FloatField(
                        default=100,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                (
                    "views_per_minute",
                    models.PositiveIntegerField(
                        default=1200,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                    ),
                ),
                (
                    "budget_gb",
                    models.FloatField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(0.001),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                    ),
                ),
                (
                    "retention_days",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(36500),
                        ],
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="runs", to="studyapp.study"
                    ),
                ),
                ("kind", models.CharField(help_text="Its kind of analysis.", max_length=32)),
                ("label", models.TextField(blank=True, help_text="The trials column that it is about.")),
                ("settings", models.JSONField(help_text="The grid, the seed and the other settings of the analysis.")),
                (
                    "where",
                    models.JSONField(default=dict, help_text="The values that a trial's columns must have, by column."),
                ),
                (
                    "area",
                    models.TextField(
                        blank=True, default="", help_text="Where the eye metrics were measured, if one was named."
                    ),
                ),
                ("versions", models.JSONField(help_text="Readtrace's and its libraries' versions.")),
                (
                    "is_primary",
                    models.BooleanField(default=False, help_text="Whether this is the analysis that the study named."),
                ),
                (
                    "withdrawn_at",
                    models.DateTimeField(blank=True, help_text="Since when it counts someone who withdrew.", null=True),
                ),
                ("fitted_model", models.CharField(blank=True, default="", max_length=64)),
                ("applied_model", models.CharField(blank=True, default="", max_length=64)),
                (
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
                ("stage", models.CharField(blank=True, max_length=32)),
                ("error", models.TextField(blank=True)),
                (
                    "variables",
                    models.JSONField(default=list, help_text="What the columns of its trials meant when it began."),
                ),
                ("summary", models.JSONField(default=dict)),
                ("summary_version", models.PositiveSmallIntegerField(default=1)),
                (
                    "started_by",
                    models.ForeignKey(
                        blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("started_at", models.DateTimeField(auto_now_add=True)),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Artifact",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="studyapp.study"
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                ("data", models.BinaryField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("study", "key"), name="one_artifact_per_key")],
            },
        ),
        migrations.CreateModel(
            name="ImportedVariable",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imported_variables",
                        to="studyapp.study",
                    ),
                ),
                ("name", models.TextField()),
                ("role", models.CharField(max_length=16)),
                ("type", models.CharField(max_length=16)),
                ("unit", models.CharField(max_length=16)),
                ("label", models.TextField(blank=True)),
                ("levels", models.JSONField(blank=True, default=list)),
                ("low", models.FloatField(blank=True, null=True)),
                ("high", models.FloatField(blank=True, null=True)),
                ("description", models.TextField(blank=True)),
                ("corrected", models.BooleanField(default=False)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("study", "name"), name="one_variable_per_name")],
            },
        ),
        migrations.CreateModel(
            name="Participant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="participants", to="studyapp.study"
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="participants",
                        to="studyapp.studyversion",
                    ),
                ),
                ("code", models.CharField(max_length=200, verbose_name="participant")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("active", "Under way"),
                            ("completed", "Completed"),
                            ("expired", "Dropped out"),
                            ("failed_check", "Screened out"),
                        ],
                        default="active",
                        max_length=16,
                    ),
                ),
                ("is_preview", models.BooleanField(default=False)),
                ("draft", models.JSONField(blank=True, null=True)),
                ("recruitment_id", models.CharField(blank=True, max_length=200)),
                ("recruitment_session", models.CharField(blank=True, max_length=200)),
                ("personal_code", models.CharField(blank=True, max_length=16)),
                ("browser_key", models.CharField(blank=True, max_length=64)),
                ("on_trust", models.BooleanField(default=False)),
                ("return_codes", models.JSONField(blank=True, default=dict)),
                ("seed", models.BigIntegerField(default=0)),
                ("cell", models.TextField(blank=True)),
                ("turn", models.PositiveIntegerField(default=0)),
                ("ranking", models.JSONField(blank=True, default=list)),
                ("columns", models.JSONField(blank=True, default=dict)),
                ("in_lab", models.BooleanField(default=False)),
                ("step", models.CharField(blank=True, max_length=100)),
                ("page_number", models.PositiveIntegerField(default=0)),
                ("flags", models.JSONField(blank=True, default=dict)),
                ("exclusion_reason", models.TextField(blank=True)),
                ("decided_by_staff", models.BooleanField(default=False)),
                ("kept_by_staff", models.BooleanField(default=False)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("last_seen_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "verbose_name": "participant session",
                "constraints": [
                    models.UniqueConstraint(fields=("study", "code"), name="one_participant_per_code"),
                    models.UniqueConstraint(
                        condition=models.Q(("recruitment_id", ""), _negated=True),
                        fields=("study", "recruitment_id"),
                        name="one_run_per_recruitment_id",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("personal_code", ""), _negated=True),
                        fields=("personal_code",),
                        name="one_personal_code",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("browser_key", ""), _negated=True),
                        fields=("browser_key",),
                        name="one_run_per_browser",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Traffic",
            fields=[
                (
                    "site",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="traffic",
                        serialize=False,
                        to="studyapp.site",
                    ),
                ),
                ("last_view_at", models.DateTimeField(null=True)),
                ("minute_views", models.PositiveIntegerField(default=0)),
                ("stored_bytes", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Refusal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "site",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="refusals",
                        to="studyapp.site",
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("origin", "It came from an address that is not listed."),
                            ("robot", "It came from a robot or an automated browser."),
                            ("closed", "The study was paused or closed."),
                            ("rate", "The site was over its limit of new views a minute."),
                            ("budget", "The site had used its storage budget."),
                            ("disk", "The server's disk was nearly full, and what is left is kept for studies."),
                        ],
                        max_length=16,
                    ),
                ),
                ("origin", models.CharField(blank=True, max_length=100)),
                ("count", models.PositiveBigIntegerField(default=0)),
                ("last_at", models.DateTimeField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("site", "reason"), name="one_refusal_per_reason")],
            },
        ),
        migrations.CreateModel(
            name="PageVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "site",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="page_versions",
                        to="studyapp.site",
                    ),
                ),
                ("path", models.TextField()),
                ("checksum", models.CharField(max_length=100)),
                ("kinds", models.TextField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("site", "path", "checksum", "kinds"), name="one_page_version")
                ],
            },
        ),
        migrations.CreateModel(
            name="SiteJob",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "site",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="studyapp.site",
                    ),
                ),
                ("name", models.CharField(max_length=16)),
                ("result", models.JSONField(null=True)),
                ("done_at", models.DateTimeField(null=True)),
                ("rests_until", models.DateTimeField(default=django.utils.timezone.now)),
                ("wanted", models.BooleanField(default=True)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("site", "name"), name="one_job_per_name")],
            },
        ),
        migrations.CreateModel(
            name="ForgottenVisitor",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "site",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="forgotten",
                        to="studyapp.site",
                    ),
                ),
                ("code", models.CharField(max_length=32)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("site", "code"), name="one_forgetting_per_visitor")],
            },
        ),
        migrations.CreateModel(
            name="Unit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="units", to="studyapp.run"
                    ),
                ),
                ("stage", models.CharField(max_length=32)),
                ("parameters", models.JSONField()),
                ("key", models.CharField(max_length=64)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("done", models.BooleanField(default=False)),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("done", False)), fields=["run", "id"], name="units_to_do")
                ],
            },
        ),
        migrations.CreateModel(
            name="ResultTable",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tables", to="studyapp.run"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("columns", models.JSONField()),
                ("rows", models.PositiveIntegerField()),
                ("data", models.BinaryField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("run", "name"), name="one_table_per_name")],
            },
        ),
        migrations.CreateModel(
            name="SavedModel",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="saved_model",
                        serialize=False,
                        to="studyapp.run",
                    ),
                ),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="StepTiming",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "participant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="timings",
                        to="studyapp.participant",
                    ),
                ),
                ("step", models.CharField(max_length=100)),
                ("shown_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("participant", "step"), name="one_timing_per_step")],
            },
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="trials", to="studyapp.study"
                    ),
                ),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="trials", to="studyapp.participant"
                    ),
                ),
                ("code", models.CharField(max_length=200)),
                ("columns", models.JSONField(default=dict)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("study", "code"), name="one_trial_per_code")],
            },
        ),
        migrations.CreateModel(
            name="DayTotal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="totals",
                        to="studyapp.pageversion",
                    ),
                ),
                ("day", models.DateField()),
                ("device", models.CharField(max_length=8)),
                ("variant", models.CharField(blank=True, max_length=40)),
                ("views", models.BigIntegerField()),
                ("engaged_ms", models.BigIntegerField()),
                ("depth", models.BigIntegerField()),
                ("finished", models.BigIntegerField()),
                ("asked", models.BigIntegerField()),
                ("answers", django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None)),
                ("reached", django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None)),
                (
                    "in_view_ms",
                    django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None),
                ),
                ("exits", django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("version", "day", "device", "variant"), name="one_day_total")
                ],
            },
        ),
        migrations.CreateModel(
            name="HeatTotal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="heat",
                        to="studyapp.pageversion",
                    ),
                ),
                ("variant", models.CharField(blank=True, max_length=40)),
                ("views", models.BigIntegerField()),
                ("cells", django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("version", "variant"), name="one_heat_total")],
            },
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="answers", to="studyapp.participant"
                    ),
                ),
                (
                    "trial",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="studyapp.trial",
                    ),
                ),
                ("questionnaire", models.CharField(max_length=100)),
                ("item", models.CharField(max_length=100)),
                ("value", models.JSONField()),
                ("scale", models.CharField(blank=True, max_length=100)),
                ("score", models.FloatField(blank=True, null=True)),
                ("position", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("choice_order", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="GazeTarget",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "trial",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="gaze_targets",
                        to="studyapp.trial",
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("shown_at_ms", models.FloatField()),
                ("clicked_at_ms", models.FloatField()),
                ("press_ms", models.FloatField(blank=True, null=True)),
                ("x", models.FloatField()),
                ("y", models.FloatField()),
                ("click_x", models.FloatField(blank=True, null=True)),
                ("click_y", models.FloatField(blank=True, null=True)),
                ("screen_x", models.FloatField(blank=True, null=True)),
                ("screen_y", models.FloatField(blank=True, null=True)),
                ("geometry", models.JSONField(default=dict)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("trial", "number"), name="one_target_per_number")],
            },
        ),
        migrations.CreateModel(
            name="PageLoad",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "trial",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="page_loads", to="studyapp.trial"
                    ),
                ),
                ("token", models.UUIDField(null=True, unique=True)),
                ("began_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("anchor_ms", models.FloatField(null=True)),
                ("batch_count", models.PositiveIntegerField(default=0)),
                ("expected_batches", models.PositiveIntegerField(default=0)),
                ("finished", models.BooleanField(default=False)),
                ("sample_count", models.PositiveBigIntegerField(default=0)),
                ("move_count", models.PositiveBigIntegerField(default=0)),
                ("stored_bytes", models.PositiveBigIntegerField(default=0)),
                ("duration_ms", models.FloatField(default=0)),
                ("hidden_ms", models.FloatField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="ImportedLayouts",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "trial",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imported_layouts",
                        to="studyapp.trial",
                    ),
                ),
                ("layouts", models.BinaryField()),
            ],
            options={
                "verbose_name_plural": "imported layouts",
            },
        ),
        migrations.CreateModel(
            name="Area",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "trial",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="areas", to="studyapp.trial"
                    ),
                ),
                ("name", models.TextField()),
                ("x", models.FloatField()),
                ("y", models.FloatField()),
                ("width", models.FloatField()),
                ("height", models.FloatField()),
                ("kind", models.TextField(blank=True, default="")),
                ("index", models.BigIntegerField(null=True)),
                ("t_ms", models.FloatField(null=True)),
                ("end_ms", models.FloatField(null=True)),
                ("fixed", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Fixations",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "trial",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="fixations", to="studyapp.trial"
                    ),
                ),
                ("count", models.PositiveIntegerField()),
                ("packed", models.BinaryField()),
            ],
            options={
                "verbose_name_plural": "fixations",
            },
        ),
        migrations.CreateModel(
            name="PageView",
            fields=[
                (
                    "trial",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="page_view",
                        serialize=False,
                        to="studyapp.trial",
                    ),
                ),
                (
                    "site",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="views",
                        to="studyapp.site",
                    ),
                ),
                ("began_at", models.DateTimeField()),
                ("path", models.TextField()),
                ("device", models.CharField(max_length=8)),
                ("variant", models.CharField(blank=True, max_length=40)),
                (
                    "goals",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, size=None),
                ),
                ("asked", models.BooleanField(default=False)),
                ("interest", models.PositiveSmallIntegerField(null=True)),
                ("due_at", models.DateTimeField(null=True)),
                ("engaged_ms", models.FloatField(null=True)),
                ("contribution", models.BinaryField(null=True)),
                ("stored_bytes", models.PositiveIntegerField(default=0)),
                ("has_trace", models.BooleanField(default=True)),
                ("predicted", models.FloatField(null=True)),
                ("predicted_by", models.BigIntegerField(default=0)),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="views_due"),
                    models.Index(fields=["site", "began_at"], name="views_by_time"),
                    models.Index(
                        condition=models.Q(("has_trace", True)), fields=["site", "began_at"], name="views_with_traces"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="TrialMeasures",
            fields=[
                (
                    "trial",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="measures",
                        serialize=False,
                        to="studyapp.trial",
                    ),
                ),
                ("fingerprint", models.TextField()),
                ("problem", models.TextField(blank=True)),
                ("values", models.JSONField(default=dict)),
                ("named_areas", models.JSONField(default=list)),
                ("boxes", models.TextField(default="[]")),
                ("areas", models.BinaryField()),
                ("words", models.BinaryField()),
                ("heat", models.BinaryField()),
                ("path", models.BinaryField()),
            ],
            options={
                "verbose_name_plural": "trial measures",
            },
        ),
        migrations.CreateModel(
            name="GazeSync",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "trial",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="gaze_sync", to="studyapp.trial"
                    ),
                ),
                ("recording", models.TextField()),
                ("digest", models.CharField(max_length=64)),
                ("method", models.CharField(max_length=40)),
                ("offset_ms", models.FloatField()),
                ("end_ms", models.FloatField()),
                ("points", models.PositiveIntegerField()),
                ("residual_ms", models.FloatField(null=True)),
                ("residual_px", models.FloatField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "page_load",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="batches",
                        to="studyapp.pageload",
                    ),
                ),
                ("sequence", models.PositiveIntegerField()),
                ("samples", models.BinaryField()),
                ("layouts", models.BinaryField(null=True)),
            ],
            options={
                "verbose_name_plural": "batches",
                "constraints": [
                    models.UniqueConstraint(fields=("page_load", "sequence"), name="one_batch_per_sequence")
                ],
            },
        ),
        migrations.RunSQL(
            """
            ALTER TABLE studyapp_trialmeasures
                ADD FOREIGN KEY (trial_id) REFERENCES studyapp_trial ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
                -- These are packed already, and PostgreSQL's own compression would only slow them down.
                ALTER areas SET STORAGE EXTERNAL, ALTER words SET STORAGE EXTERNAL,
                ALTER heat SET STORAGE EXTERNAL, ALTER path SET STORAGE EXTERNAL
            """,
            migrations.RunSQL.noop,
        ),
    ]
