"""The Celery task."""

from studyapp.config.celery import app
from studyapp.runs import engine


@app.task(name="readtrace.do_unit")
def do_unit() -> None:
    """Do one waiting unit of some run. The message names none, so one too many or too few does no harm."""
    engine.do_next_unit()
