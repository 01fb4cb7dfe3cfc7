"""A study as its experimenters edit it. Participants never see these rows, only a version frozen from them."""

import secrets

from django.contrib.postgres.fields import ArrayField
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator, URLValidator
from django.db import models

from studyapp.models.studies import Study

# The most characters in each kind of text.
NAME = 40
LINE = 300
NOTE = 2_000
PROSE = 50_000
MAX_TASKS = 100
LANGUAGE = "^[a-z]{2,3}(-[A-Za-z0-9]{2,8})?$"

_WEB_ADDRESS = URLValidator(schemes=["https", "http"])


class Design(models.TextChoices):
    RANKED_WITHIN_GENRE = "ranked-within-genre", "Ranked within genre"
    RANKED = "ranked", "Ranked"
    ASSIGNED = "assigned", "Assigned"


class Shuffle(models.TextChoices):
    NEVER = "never", "Never"
    HALF = "half", "On half of each person's tasks"
    ALWAYS = "always", "Always"


class Place(models.TextChoices):
    ENTRY = "entry", "At the start"
    BEFORE_TASK = "before_task", "Before each task"
    AFTER_TASK = "after_task", "After each task"
    EXIT = "exit", "At the end"


class Flag(models.TextChoices):
    """What can be wrong with a session."""

    LOST_BATCHES = "lost_batches", "Part of the recording was lost"
    NO_CURSOR = "no_cursor", "The cursor never moved in a task"
    LONG_HIDDEN = "long_hidden", "The page was hidden for too long"
    TOO_FAST = "too_fast", "A task was finished too fast"
    STRAIGHT_LINING = "straight_lining", "Every item of a questionnaire got the same answer"
    FAILED_CHECK = "failed_check", "An attention check was failed"


class Condition(models.TextChoices):
    INTERESTING = "interesting"
    UNINTERESTING = "uninteresting"


class ItemType(models.TextChoices):
    LIKERT = "likert", "Rating scale (Likert)"
    SINGLE = "single", "Single choice"
    MULTIPLE = "multiple", "Multiple choice"
    NUMBER = "number", "Number"
    TEXT = "text", "Text"


class Scoring(models.TextChoices):
    MEAN = "mean", "The mean of its items"
    SUM = "sum", "The sum of its items"


class TaskType(models.TextChoices):
    NAVIGATIONAL = "navigational"
    INFORMATIONAL = "informational"


def new_rating_token() -> str:
    return secrets.token_urlsafe(16)


class Draft(models.Model):
    """The texts, design and analysis plan of a study that runs here."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="draft")
    title = models.CharField(
        "title for participants", max_length=LINE, help_text="It should not give away what you are testing."
    )
    contact = models.CharField(
        max_length=LINE, blank=True, help_text="Whom participants can ask: a name and an email address."
    )
    language = models.CharField(
        max_length=12,
        default="en",
        validators=[RegexValidator(LANGUAGE, "Give a language code, such as en, de or pt-BR.")],
        help_text="The language of your texts, such as en or de.",
    )
    consent = models.TextField(max_length=PROSE, blank=True, help_text="Shown before anything is recorded.")
    instructions = models.TextField(max_length=PROSE, blank=True, help_text="Shown before the first task.")
    debrief = models.TextField(max_length=PROSE, blank=True, help_text="Shown at the end.")

    design = models.CharField(max_length=24, choices=Design, default=Design.RANKED_WITHIN_GENRE)
    task_count = models.PositiveIntegerField(
        "tasks for each person", default=2, validators=[MinValueValidator(1), MaxValueValidator(MAX_TASKS)]
    )
    shuffle = models.CharField("shuffle the results", max_length=8, choices=Shuffle, default=Shuffle.NEVER)
    min_words = models.PositiveIntegerField("shortest article, in words", default=300)
    max_words = models.PositiveIntegerField("longest article, in words", default=600)

    primary_outcome = models.CharField(max_length=2 * NAME, blank=True)
    exclude = ArrayField(models.CharField(max_length=NAME, choices=Flag), default=list, blank=True)
    min_task_seconds = models.PositiveIntegerField("a task is too fast under, in seconds", default=15)
    max_hidden_seconds = models.PositiveIntegerField("hidden for too long over, in seconds", default=60)
    stop_after_failed_checks = models.PositiveIntegerField(
        "end the session after this many failed attention checks",
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text="Leave it empty to let everyone finish.",
    )

    rating_token = models.CharField(max_length=32, unique=True, default=new_rating_token, editable=False)
    rating_open = models.BooleanField(default=False, editable=False)

    def __str__(self) -> str:
        return self.title


class Image(models.Model):
    """A picture, named by its content. It never changes, so a published version keeps what it showed."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="images")
    digest = models.CharField(max_length=64, db_index=True)  # SHA-256 of the data.
    content_type = models.CharField(max_length=16)
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "digest"], name="one_image_per_digest")]

    def __str__(self) -> str:
        return self.digest


class Questionnaire(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="questionnaires")
    position = models.PositiveIntegerField(default=0)
    key = models.CharField("name in the data", max_length=NAME, blank=True)
    title = models.CharField(max_length=LINE, help_text="Participants see it as the page's heading.")
    instructions = models.TextField(max_length=NOTE, blank=True)
    places = ArrayField(models.CharField(max_length=16, choices=Place), default=list)
    anchors = ArrayField(models.CharField(max_length=LINE), default=list, blank=True)
    scoring = models.CharField("a scale's score is", max_length=8, choices=Scoring, default=Scoring.MEAN)
    total_scale = models.CharField(
        "overall score", max_length=NAME, blank=True, help_text="To score all subscales together as well, name it."
    )
    citation = models.TextField(max_length=NOTE, blank=True)
    rights = models.TextField("rights notice", max_length=NOTE, blank=True)

    class Meta:
        ordering = ["position", "pk"]
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="one_questionnaire_per_key")]

    def __str__(self) -> str:
        return self.title


class Item(models.Model):
    questionnaire = models.ForeignKey(Questionnaire, models.CASCADE, related_name="items")
    position = models.PositiveIntegerField(default=0)
    key = models.CharField("name in the data", max_length=NAME, blank=True)
    text = models.CharField("question", max_length=NOTE)
    type = models.CharField(max_length=8, choices=ItemType, default=ItemType.LIKERT)
    choices = ArrayField(models.CharField(max_length=LINE), default=list, blank=True)
    required = models.BooleanField(default=True)
    minimum = models.FloatField(null=True, blank=True)
    maximum = models.FloatField(null=True, blank=True)
    scale = models.CharField(
        "subscale", max_length=NAME, blank=True, help_text="Items that share it are scored together."
    )
    reverse = models.BooleanField("reversed", default=False)
    expected = models.CharField(
        "attention check", max_length=LINE, blank=True, help_text="To make this a check, give the right answer."
    )

    class Meta:
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return self.text


class Article(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="articles")
    key = models.CharField("name in the data", max_length=NAME, blank=True)
    title = models.CharField(max_length=LINE)
    genre = models.CharField(max_length=2 * NAME, blank=True)
    condition = models.CharField("pre-rated as", max_length=16, choices=Condition, blank=True)
    body = models.TextField("text", max_length=PROSE)
    image = models.JSONField(null=True, blank=True)  # A definition.Picture.
    author = models.CharField(max_length=LINE, blank=True)
    source_url = models.CharField("source address", max_length=NOTE, blank=True, validators=[_WEB_ADDRESS])
    licence = models.CharField(max_length=LINE, blank=True)
    licence_url = models.CharField("licence address", max_length=NOTE, blank=True, validators=[_WEB_ADDRESS])
    note = models.CharField(max_length=LINE, blank=True, help_text="For staff only.")
    included = models.BooleanField(
        "used in the study", default=True, help_text="An unused article stays in the pool for pre-rating."
    )

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="one_article_per_key")]

    def __str__(self) -> str:
        return self.title


class Rater(models.Model):
    """One anonymous person who pre-rates the pool of articles."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="raters")
    token = models.CharField(max_length=32, unique=True, default=new_rating_token)
    scores = models.JSONField(default=dict)  # 1 to 5, by the article's primary key.

    def __str__(self) -> str:
        return f"Rater {self.pk}"


class SearchTask(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="search_tasks")
    key = models.CharField("name in the data", max_length=NAME, blank=True)
    type = models.CharField(max_length=16, choices=TaskType, default=TaskType.INFORMATIONAL)
    description = models.TextField(max_length=NOTE, help_text="What the participant is asked to find.")
    query = models.CharField(max_length=LINE, help_text="Shown in the search box.")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="one_search_task_per_key")]

    def __str__(self) -> str:
        return self.query


class SearchResult(models.Model):
    task = models.ForeignKey(SearchTask, models.CASCADE, related_name="results")
    position = models.PositiveIntegerField(default=0)
    title = models.CharField(max_length=LINE)
    url = models.CharField("address shown", max_length=LINE, help_text="It is never opened.")
    snippet = models.TextField(max_length=NOTE, blank=True)
    image = models.JSONField(null=True, blank=True)  # A definition.Picture.
    correct = models.BooleanField("answers the task", default=False)

    class Meta:
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return self.title
