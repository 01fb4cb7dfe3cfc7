"""The web server's entry point."""

import gc
import os
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any

from django.core.handlers.exception import convert_exception_to_response
from django.core.handlers.wsgi import WSGIRequest
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound
from django.urls import Resolver404, resolve, reverse
from django.utils.module_loading import import_string

from studyapp.capture.commits import GroupCommits
from studyapp.config.connections import Exchange, Message, Receive, Send
from studyapp.live import limits

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "studyapp.config.settings")
_site = get_wsgi_application()
_BATCHES = reverse("capture:batches")
_usual_batch = import_string("studyapp.capture.views.answer_usual_request")  # It needs Django set up.
_resolve = lru_cache(1024)(resolve)
# Each thread keeps a connection, and PostgreSQL has only so many. Live sites have their own, and cannot take a study's.
_threads, _live_threads = ThreadPoolExecutor(4), GroupCommits(limits.THREADS)
# A participant's request must not wait for a large collection: young garbage goes in small steps, full collections are
# as rare as the settings make them elsewhere, and none searches what has been loaded so far.
gc.set_threshold(700, 10, 60)
gc.freeze()


async def application(scope: Message, receive: Receive, send: Send) -> None:
    """Serve the site."""
    exchange = Exchange(scope, receive, send)
    if scope["path"].startswith("/live/"):
        await exchange.serve(_without_middleware, _live_threads, limits.WAITING_REQUESTS)
    elif scope["path"] == _BATCHES and scope["method"] == "POST":
        await exchange.serve(_without_middleware, _threads, shortcut=_usual_batch)
    else:
        await exchange.serve(_site, _threads)


def _without_middleware(environ: dict[str, Any], start_response: Any) -> list[bytes]:
    """Batches go straight to their view: they need no middleware, which would double their cost."""
    response: Any = _call_view(WSGIRequest(environ))
    if response.status_code >= 500:
        close_old_connections()  # The browser sends it again, and then finds a new connection.
    start_response(f"{response.status_code} {response.reason_phrase}", list(response.items()))
    return [response.content]


@convert_exception_to_response
def _call_view(request: HttpRequest) -> HttpResponse:
    try:
        request.resolver_match = match = _resolve(request.path_info)
    except Resolver404:
        return HttpResponseNotFound()
    return match.func(request, **match.kwargs)
