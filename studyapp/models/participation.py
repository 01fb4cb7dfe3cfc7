"""Participants, their trials and their answers."""

from django.db import models
from django.utils import timezone

from studyapp.models.studies import Study, StudyVersion


class Participant(models.Model):
    """One person's session in one study. An imported participant has no version, and counts as completed."""

    class Status(models.TextChoices):
        ACTIVE = "active"
        COMPLETED = "completed"
        EXPIRED = "expired"

    study = models.ForeignKey(Study, models.CASCADE, related_name="participants")
    version = models.ForeignKey(StudyVersion, models.RESTRICT, null=True, blank=True, related_name="participants")
    code = models.CharField("participant", max_length=200)  # The pseudonym: participant_id in every table.
    status = models.CharField(max_length=16, choices=Status, default=Status.ACTIVE)
    is_preview = models.BooleanField(default=False)
    exclusion_reason = models.TextField(blank=True)
    started_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = "participant session"
        constraints = [models.UniqueConstraint(fields=["study", "code"], name="one_participant_per_code")]

    def __str__(self) -> str:
        return self.code


class Trial(models.Model):
    """One task done by one participant."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="trials")
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="trials")
    code = models.CharField(max_length=200)  # trial_id in every table.
    # The rest of its row in the trials table: factors, labels and scores, by column name.
    columns = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "code"], name="one_trial_per_code")]

    def __str__(self) -> str:
        return self.code


class Answer(models.Model):
    """One answer to one questionnaire item. It has no trial when it was asked outside the tasks."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="answers")
    trial = models.ForeignKey(Trial, models.CASCADE, null=True, blank=True, related_name="answers")
    questionnaire = models.CharField(max_length=100)  # Names its place too, such as pre_panas.
    item = models.CharField(max_length=100)
    value = models.JSONField()
    scale = models.CharField(max_length=100, blank=True)  # The trials column that it is scored into.
    score = models.FloatField(null=True, blank=True)  # What it adds to that scale, already reversed.

    def __str__(self) -> str:
        return f"{self.questionnaire}.{self.item}"
