import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import studyapp.models.drafts


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Questionnaire",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField(default=0)),
                ("key", models.CharField(blank=True, max_length=40, verbose_name="name in the data")),
                ("title", models.CharField(help_text="Participants see it as the page's heading.", max_length=300)),
                ("instructions", models.TextField(blank=True, max_length=2000)),
                (
                    "places",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(
                            choices=[
                                ("entry", "At the start"),
                                ("before_task", "Before each task"),
                                ("after_task", "After each task"),
                                ("exit", "At the end"),
                            ],
                            max_length=16,
                        ),
                        default=list,
                        size=None,
                    ),
                ),
                (
                    "anchors",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=300), blank=True, default=list, size=None
                    ),
                ),
                (
                    "scoring",
                    models.CharField(
                        choices=[("mean", "The mean of its items"), ("sum", "The sum of its items")],
                        default="mean",
                        max_length=8,
                        verbose_name="a scale's score is",
                    ),
                ),
                (
                    "total_scale",
                    models.CharField(
                        blank=True,
                        help_text="To score all subscales together as well, name it.",
                        max_length=40,
                        verbose_name="overall score",
                    ),
                ),
                ("citation", models.TextField(blank=True, max_length=2000)),
                ("rights", models.TextField(blank=True, max_length=2000, verbose_name="rights notice")),
            ],
            options={
                "ordering": ["position", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("gestures", "Gestures"), ("gaze", "Gaze"), ("predicted_gaze", "Predicted gaze")],
                        default="gestures",
                        max_length=16,
                    ),
                ),
                ("label", models.TextField(blank=True, help_text="The trials column to predict.")),
                ("settings", models.JSONField(help_text="The grid, the seed and the other settings of the analysis.")),
                (
                    "where",
                    models.JSONField(default=dict, help_text="The values that a trial's columns must have, by column."),
                ),
                ("versions", models.JSONField(help_text="Readtrace's and its libraries' versions.")),
                (
                    "is_primary",
                    models.BooleanField(default=False, help_text="Whether this is the analysis that the study named."),
                ),
                (
                    "out_of_date",
                    models.BooleanField(
                        default=False, help_text="Whether one of its participants has since withdrawn."
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="running",
                        max_length=16,
                    ),
                ),
                ("stage", models.CharField(blank=True, max_length=32)),
                ("error", models.TextField(blank=True)),
                ("summary", models.JSONField(default=dict)),
                ("started_at", models.DateTimeField(auto_now_add=True)),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
                (
                    "started_by",
                    models.ForeignKey(
                        blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="SearchTask",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(blank=True, max_length=40, verbose_name="name in the data")),
                (
                    "type",
                    models.CharField(
                        choices=[("navigational", "Navigational"), ("informational", "Informational")],
                        default="informational",
                        max_length=16,
                    ),
                ),
                ("description", models.TextField(help_text="What the participant is asked to find.", max_length=2000)),
                ("query", models.CharField(help_text="Shown in the search box.", max_length=300)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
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
                        choices=[("reading", "Reading"), ("search", "Search"), ("imported", "Imported")],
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
                            ("sona", "SONA"),
                        ],
                        default="open_link",
                        max_length=16,
                    ),
                ),
                (
                    "completion_url",
                    models.CharField(
                        blank=True,
                        help_text="Where people go when they finish. For SONA, paste the study's client-side completion URL.",
                        max_length=1000,
                        validators=[django.core.validators.URLValidator(schemes=["https", "http"])],
                        verbose_name="completion address",
                    ),
                ),
                ("completed_code", models.CharField(blank=True, max_length=64, verbose_name="completion code")),
                ("no_consent_code", models.CharField(blank=True, max_length=64, verbose_name="consent refused")),
                ("wrong_device_code", models.CharField(blank=True, max_length=64, verbose_name="wrong device")),
                ("quota_full_code", models.CharField(blank=True, max_length=64, verbose_name="study full")),
                ("expired_code", models.CharField(blank=True, max_length=64, verbose_name="place expired")),
                (
                    "failed_check_code",
                    models.CharField(blank=True, max_length=64, verbose_name="attention checks failed"),
                ),
                ("withdrawn_code", models.CharField(blank=True, max_length=64, verbose_name="withdrew")),
            ],
            options={
                "verbose_name_plural": "studies",
            },
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField(default=0)),
                ("key", models.CharField(blank=True, max_length=40, verbose_name="name in the data")),
                ("text", models.CharField(max_length=2000, verbose_name="question")),
                (
                    "type",
                    models.CharField(
                        choices=[
                            ("likert", "Rating scale (Likert)"),
                            ("single", "Single choice"),
                            ("multiple", "Multiple choice"),
                            ("number", "Number"),
                            ("text", "Text"),
                        ],
                        default="likert",
                        max_length=8,
                    ),
                ),
                (
                    "choices",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=300), blank=True, default=list, size=None
                    ),
                ),
                ("required", models.BooleanField(default=True)),
                ("minimum", models.FloatField(blank=True, null=True)),
                ("maximum", models.FloatField(blank=True, null=True)),
                (
                    "scale",
                    models.CharField(
                        blank=True,
                        help_text="Items that share it are scored together.",
                        max_length=40,
                        verbose_name="subscale",
                    ),
                ),
                ("reverse", models.BooleanField(default=False, verbose_name="reversed")),
                (
                    "expected",
                    models.CharField(
                        blank=True,
                        help_text="To make this a check, give the right answer.",
                        max_length=300,
                        verbose_name="attention check",
                    ),
                ),
                (
                    "questionnaire",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="items", to="studyapp.questionnaire"
                    ),
                ),
            ],
            options={
                "ordering": ["position", "pk"],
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
            name="SearchResult",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField(default=0)),
                ("title", models.CharField(max_length=300)),
                (
                    "url",
                    models.CharField(help_text="It is never opened.", max_length=300, verbose_name="address shown"),
                ),
                ("snippet", models.TextField(blank=True, max_length=2000)),
                ("image", models.JSONField(blank=True, null=True)),
                ("correct", models.BooleanField(default=False, verbose_name="answers the task")),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="results", to="studyapp.searchtask"
                    ),
                ),
            ],
            options={
                "ordering": ["position", "pk"],
            },
        ),
        migrations.AddField(
            model_name="searchtask",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="search_tasks", to="studyapp.study"
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="runs", to="studyapp.study"
            ),
        ),
        migrations.CreateModel(
            name="Rater",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "token",
                    models.CharField(default=studyapp.models.drafts.new_rating_token, max_length=32, unique=True),
                ),
                ("scores", models.JSONField(default=dict)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="raters", to="studyapp.study"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="questionnaire",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="questionnaires", to="studyapp.study"
            ),
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(choices=[("experimenter", "Experimenter"), ("analyst", "Analyst")], max_length=16),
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
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="memberships", to="studyapp.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LabCode",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.CharField(max_length=16)),
                ("used", models.BooleanField(default=False)),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lab_codes",
                        to="studyapp.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Image",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(db_index=True, max_length=64)),
                ("content_type", models.CharField(max_length=16)),
                ("data", models.BinaryField()),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="images", to="studyapp.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "title",
                    models.CharField(
                        help_text="It should not give away what you are testing.",
                        max_length=300,
                        verbose_name="title for participants",
                    ),
                ),
                (
                    "contact",
                    models.CharField(
                        blank=True, help_text="Whom participants can ask: a name and an email address.", max_length=300
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        default="en",
                        help_text="The language of your texts, such as en or de.",
                        max_length=12,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[a-z]{2,3}(-[A-Za-z0-9]{2,8})?$", "Give a language code, such as en, de or pt-BR."
                            )
                        ],
                    ),
                ),
                (
                    "consent",
                    models.TextField(blank=True, help_text="Shown before anything is recorded.", max_length=50000),
                ),
                (
                    "instructions",
                    models.TextField(blank=True, help_text="Shown before the first task.", max_length=50000),
                ),
                ("debrief", models.TextField(blank=True, help_text="Shown at the end.", max_length=50000)),
                (
                    "design",
                    models.CharField(
                        choices=[
                            ("ranked-within-genre", "Ranked within genre"),
                            ("ranked", "Ranked"),
                            ("assigned", "Assigned"),
                        ],
                        default="ranked-within-genre",
                        max_length=24,
                    ),
                ),
                (
                    "task_count",
                    models.PositiveIntegerField(
                        default=2,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="tasks for each person",
                    ),
                ),
                (
                    "shuffle",
                    models.CharField(
                        choices=[("never", "Never"), ("half", "On half of each person's tasks"), ("always", "Always")],
                        default="never",
                        max_length=8,
                        verbose_name="shuffle the results",
                    ),
                ),
                ("min_words", models.PositiveIntegerField(default=300, verbose_name="shortest article, in words")),
                ("max_words", models.PositiveIntegerField(default=600, verbose_name="longest article, in words")),
                ("primary_outcome", models.CharField(blank=True, max_length=80)),
                (
                    "exclude",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(
                            choices=[
                                ("lost_batches", "Part of the recording was lost"),
                                ("no_cursor", "The cursor never moved in a task"),
                                ("long_hidden", "The page was hidden for too long"),
                                ("too_fast", "A task was finished too fast"),
                                ("straight_lining", "Every item of a questionnaire got the same answer"),
                                ("failed_check", "An attention check was failed"),
                            ],
                            max_length=40,
                        ),
                        blank=True,
                        default=list,
                        size=None,
                    ),
                ),
                (
                    "min_task_seconds",
                    models.PositiveIntegerField(default=15, verbose_name="a task is too fast under, in seconds"),
                ),
                (
                    "max_hidden_seconds",
                    models.PositiveIntegerField(default=60, verbose_name="hidden for too long over, in seconds"),
                ),
                (
                    "stop_after_failed_checks",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Leave it empty to let everyone finish.",
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="end the session after this many failed attention checks",
                    ),
                ),
                (
                    "rating_token",
                    models.CharField(
                        default=studyapp.models.drafts.new_rating_token, editable=False, max_length=32, unique=True
                    ),
                ),
                ("rating_open", models.BooleanField(default=False, editable=False)),
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="draft", to="studyapp.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Artifact",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                ("data", models.BinaryField()),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="studyapp.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Article",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(blank=True, max_length=40, verbose_name="name in the data")),
                ("title", models.CharField(max_length=300)),
                ("genre", models.CharField(blank=True, max_length=80)),
                (
                    "condition",
                    models.CharField(
                        blank=True,
                        choices=[("interesting", "Interesting"), ("uninteresting", "Uninteresting")],
                        max_length=16,
                        verbose_name="pre-rated as",
                    ),
                ),
                ("body", models.TextField(max_length=50000, verbose_name="text")),
                ("image", models.JSONField(blank=True, null=True)),
                ("author", models.CharField(blank=True, max_length=300)),
                (
                    "source_url",
                    models.CharField(
                        blank=True,
                        max_length=2000,
                        validators=[django.core.validators.URLValidator(schemes=["https", "http"])],
                        verbose_name="source address",
                    ),
                ),
                ("licence", models.CharField(blank=True, max_length=300)),
                (
                    "licence_url",
                    models.CharField(
                        blank=True,
                        max_length=2000,
                        validators=[django.core.validators.URLValidator(schemes=["https", "http"])],
                        verbose_name="licence address",
                    ),
                ),
                ("note", models.CharField(blank=True, help_text="For staff only.", max_length=300)),
                (
                    "included",
                    models.BooleanField(
                        default=True,
                        help_text="An unused article stays in the pool for pre-rating.",
                        verbose_name="used in the study",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="articles", to="studyapp.study"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="StudyVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("definition", models.JSONField()),
                ("published_at", models.DateTimeField(auto_now_add=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="versions", to="studyapp.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Participant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.CharField(max_length=200, verbose_name="participant")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("completed", "Completed"),
                            ("expired", "Expired"),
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
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("last_seen_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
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
            ],
            options={
                "verbose_name": "participant session",
            },
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.CharField(max_length=200)),
                ("columns", models.JSONField(default=dict)),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="trials", to="studyapp.participant"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="trials", to="studyapp.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PageLoad",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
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
                (
                    "trial",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="page_loads", to="studyapp.trial"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ImportedLayouts",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("layouts", models.BinaryField()),
                (
                    "trial",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imported_layouts",
                        to="studyapp.trial",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "imported layouts",
            },
        ),
        migrations.CreateModel(
            name="GazeTarget",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                ("shown_at_ms", models.FloatField()),
                ("clicked_at_ms", models.FloatField()),
                ("x", models.FloatField()),
                ("y", models.FloatField()),
                ("click_x", models.FloatField(blank=True, null=True)),
                ("click_y", models.FloatField(blank=True, null=True)),
                ("screen_x", models.FloatField(blank=True, null=True)),
                ("screen_y", models.FloatField(blank=True, null=True)),
                ("geometry", models.JSONField(default=dict)),
                (
                    "trial",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="gaze_targets",
                        to="studyapp.trial",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="GazeJoin",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("recording", models.TextField()),
                ("digest", models.CharField(max_length=64)),
                ("method", models.CharField(max_length=40)),
                ("offset_ms", models.FloatField()),
                ("end_ms", models.FloatField()),
                ("points", models.PositiveIntegerField()),
                ("residual_ms", models.FloatField(null=True)),
                ("residual_px", models.FloatField(null=True)),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "trial",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="gaze_join", to="studyapp.trial"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Fixations",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("count", models.PositiveIntegerField()),
                ("packed", models.BinaryField()),
                (
                    "trial",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="fixations", to="studyapp.trial"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "fixations",
            },
        ),
        migrations.CreateModel(
            name="Area",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("x", models.FloatField()),
                ("y", models.FloatField()),
                ("width", models.FloatField()),
                ("height", models.FloatField()),
                (
                    "trial",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="areas", to="studyapp.trial"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("questionnaire", models.CharField(max_length=100)),
                ("item", models.CharField(max_length=100)),
                ("value", models.JSONField()),
                ("scale", models.CharField(blank=True, max_length=100)),
                ("score", models.FloatField(blank=True, null=True)),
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
            ],
        ),
        migrations.CreateModel(
            name="Unit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("stage", models.CharField(max_length=32)),
                ("parameters", models.JSONField()),
                ("key", models.CharField(max_length=64)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("done", models.BooleanField(default=False)),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="units", to="studyapp.run"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Withdrawal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("recruitment_id", models.CharField(blank=True, max_length=200)),
                ("had_completed", models.BooleanField()),
                ("date", models.DateField(default=django.utils.timezone.localdate)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="withdrawals", to="studyapp.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("sequence", models.PositiveIntegerField()),
                ("samples", models.BinaryField()),
                ("layouts", models.BinaryField(null=True)),
                (
                    "page_load",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="batches",
                        to="studyapp.pageload",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "batches",
                "constraints": [
                    models.UniqueConstraint(fields=("page_load", "sequence"), name="one_batch_per_sequence")
                ],
            },
        ),
        migrations.CreateModel(
            name="ResultTable",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("columns", models.JSONField()),
                ("rows", models.PositiveIntegerField()),
                ("data", models.BinaryField()),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tables", to="studyapp.run"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("run", "name"), name="one_table_per_name")],
            },
        ),
        migrations.CreateModel(
            name="StepTiming",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("step", models.CharField(max_length=100)),
                ("shown_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "participant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="timings",
                        to="studyapp.participant",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("participant", "step"), name="one_timing_per_step")],
            },
        ),
        migrations.AddConstraint(
            model_name="searchtask",
            constraint=models.UniqueConstraint(fields=("study", "key"), name="one_search_task_per_key"),
        ),
        migrations.AddConstraint(
            model_name="questionnaire",
            constraint=models.UniqueConstraint(fields=("study", "key"), name="one_questionnaire_per_key"),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("study", "user"), name="one_role_per_study"),
        ),
        migrations.AddConstraint(
            model_name="labcode",
            constraint=models.UniqueConstraint(fields=("study", "code"), name="one_of_each_lab_code"),
        ),
        migrations.AddConstraint(
            model_name="image",
            constraint=models.UniqueConstraint(fields=("study", "digest"), name="one_image_per_digest"),
        ),
        migrations.AddConstraint(
            model_name="artifact",
            constraint=models.UniqueConstraint(fields=("study", "key"), name="one_artifact_per_key"),
        ),
        migrations.AddConstraint(
            model_name="article",
            constraint=models.UniqueConstraint(fields=("study", "key"), name="one_article_per_key"),
        ),
        migrations.AddConstraint(
            model_name="studyversion",
            constraint=models.UniqueConstraint(fields=("study", "number"), name="one_version_per_number"),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(fields=("study", "code"), name="one_participant_per_code"),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(
                condition=models.Q(("recruitment_id", ""), _negated=True),
                fields=("study", "recruitment_id"),
                name="one_run_per_recruitment_id",
            ),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(
                condition=models.Q(("personal_code", ""), _negated=True),
                fields=("personal_code",),
                name="one_personal_code",
            ),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(
                condition=models.Q(("browser_key", ""), _negated=True),
                fields=("browser_key",),
                name="one_run_per_browser",
            ),
        ),
        migrations.AddConstraint(
            model_name="trial",
            constraint=models.UniqueConstraint(fields=("study", "code"), name="one_trial_per_code"),
        ),
        migrations.AddConstraint(
            model_name="gazetarget",
            constraint=models.UniqueConstraint(fields=("trial", "number"), name="one_target_per_number"),
        ),
        migrations.AddIndex(
            model_name="unit",
            index=models.Index(condition=models.Q(("done", False)), fields=["run", "id"], name="units_to_do"),
        ),
    ]
