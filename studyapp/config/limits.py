"""How much someone who has not signed in may send."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

FORM_BYTES = 256 * 1024


def limit_public_forms(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Refuse a large body unread. The CSRF check would parse it, and spool its files, before any view could object."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = str(request.META.get("CONTENT_LENGTH", ""))
        large = length.isdecimal() and int(length) > FORM_BYTES
        # The API has limits of its own, and checks its token before it reads.
        if large and not request.path.startswith("/api/") and not request.user.is_staff:
            message = f"A form holds at most {FORM_BYTES // 1024} KiB. If you are staff, sign in and send it again."
            return HttpResponse(message, content_type="text/plain", status=413)
        return get_response(request)

    return middleware
