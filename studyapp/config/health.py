"""The health check."""

from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from studyapp.locks import Lock, held_keys


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """Answer 200 when the site, the database and at least one worker are ready, and 503 otherwise."""
    try:
        database, workers = True, len(held_keys(Lock.WORKER))
    except Error:
        database, workers = False, 0
    return JsonResponse({"database": database, "workers": workers}, status=200 if workers else 503)
