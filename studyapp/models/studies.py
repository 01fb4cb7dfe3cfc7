"""Studies, their frozen versions and their staff."""

from django.conf import settings
from django.db import models


class Study(models.Model):
    """One study, whether it runs here or only holds imported trials."""

    class Kind(models.TextChoices):
        READING = "reading"
        SEARCH = "search"
        IMPORTED = "imported"

    class Status(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    slug = models.SlugField("short name", max_length=80, unique=True, help_text="Used in links and commands.")
    title = models.CharField(max_length=200)
    kind = models.CharField(max_length=16, choices=Kind, default=Kind.READING)
    status = models.CharField(max_length=16, choices=Status, default=Status.DRAFT)
    simulated = models.BooleanField(default=False, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.title


class StudyVersion(models.Model):
    """A definition as it was published. It never changes."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    definition = models.JSONField()
    published_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_version_per_number")]

    def __str__(self) -> str:
        return f"Version {self.number}"


class Membership(models.Model):
    """A staff member's role in one study."""

    class Role(models.TextChoices):
        EXPERIMENTER = "experimenter"
        ANALYST = "analyst"

    study = models.ForeignKey(Study, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="one_role_per_study")]

    def __str__(self) -> str:
        return f"{self.user} ({self.role})"
