"""Where a participant looked."""

from django.db import models

from studyapp.models.participation import Trial


class Fixations(models.Model):
    """All the fixations of one trial, packed by `studyapp.trials.fixations`."""

    trial = models.OneToOneField(Trial, models.CASCADE, related_name="fixations")
    count = models.PositiveIntegerField()
    packed = models.BinaryField()

    class Meta:
        verbose_name_plural = "fixations"

    def __str__(self) -> str:
        return f"{self.count} fixations"
