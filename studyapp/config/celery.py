"""The Celery application."""

from celery import Celery
from django.conf import settings

app = Celery("readtrace", broker=settings.CELERY_BROKER_URL)
app.conf.update(
    task_ignore_result=True,  # Results and progress are rows in PostgreSQL.
    task_default_queue="readtrace",
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)

USES_DATABASE_BROKER = settings.CELERY_BROKER_URL.startswith("sqla+")
