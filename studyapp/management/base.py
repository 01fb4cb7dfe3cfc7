"""What the commands share."""

from django.core.management.base import BaseCommand

from analysis.errors import InputError
from studyapp.models import Study


class ReadtraceCommand(BaseCommand):
    """Results go to standard output and messages to standard error."""

    # The checks import every view, which a command has no use for.
    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color")
    }

    def say(self, message: str) -> None:
        """Tell the user something that is not the result."""
        self.stderr.write(message, style_func=str)


def find_study(slug: str) -> Study:
    """Return the study of that short name, or say which there are."""
    if study := Study.objects.filter(slug=slug).first():
        return study
    known = ", ".join(Study.objects.order_by("slug").values_list("slug", flat=True)[:30])
    raise InputError(
        f"There is no study named {slug!r}. " + (f"There are: {known}." if known else "There are none yet.")
    )
