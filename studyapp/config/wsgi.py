"""The web server's entry point."""

import os
from collections.abc import Iterable
from typing import Any

from django.core.handlers.exception import convert_exception_to_response
from django.core.handlers.wsgi import WSGIRequest
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from django.urls import resolve, reverse

from studyapp.config.connections import WholeBody, probe_silent_clients

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "studyapp.config.settings")
_site = get_wsgi_application()
_BATCHES = reverse("capture:batches")
_ingest = convert_exception_to_response(resolve(_BATCHES).func)


def application(environ: Any, start_response: Any) -> Iterable[bytes]:
    """Serve the site. Batches go straight to their view: they need no middleware, which would double their cost."""
    probe_silent_clients()  # The server's socket does not exist before the first request.
    environ["wsgi.input"] = WholeBody(environ["wsgi.input"])
    if environ["PATH_INFO"] != _BATCHES or environ["REQUEST_METHOD"] != "POST":
        return _site(environ, start_response)
    response: Any = _ingest(WSGIRequest(environ))
    if response.status_code >= 500:
        close_old_connections()  # The browser sends it again, and then finds a new connection.
    body = response.content
    start_response(
        f"{response.status_code} {response.reason_phrase}", [*response.items(), ("Content-Length", str(len(body)))]
    )
    return [body]
