"""Keeping answers, tokens and addresses out of logs and the login throttle."""

import logging
import traceback

from django.http import HttpRequest


def no_address(request: HttpRequest) -> None:
    """Give the login throttle no IP address to store."""


class PrivateFormatter(logging.Formatter):
    """Says where a request failed, without its path or the exception's message: either may hold a person's data."""

    def format(self, record: logging.LogRecord) -> str:
        request = getattr(record, "request", None)
        if request is None:
            message = record.getMessage()
        else:
            route = getattr(getattr(request, "resolver_match", None), "route", "an unknown route")
            message = f"{getattr(record, 'status_code', 'Error')} for {route}"
        lines = [f"{self.formatTime(record)} {record.levelname} {record.name}: {message}\n"]
        if record.exc_info and (error := record.exc_info[1]):
            lines += [*traceback.format_tb(error.__traceback__), type(error).__qualname__]
            if request is None:
                lines.append(f": {str(error).partition(chr(10))[0]}")
        return "".join(lines).rstrip()
