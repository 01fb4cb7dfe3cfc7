"""Rate limits by address. Each web process counts in its own memory, under a keyed hash, so no address is stored."""

from dataclasses import dataclass
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.utils.crypto import salted_hmac
from rest_framework.throttling import BaseThrottle

WINDOW_SECONDS = 600
counts = LocMemCache("participation", {"TIMEOUT": WINDOW_SECONDS, "OPTIONS": {"MAX_ENTRIES": 10_000}})


class TooManyRequests(Exception):
    pass


@dataclass(frozen=True)
class Limit:
    name: str
    most: int  # In one window.

    def check(self, request: Any) -> None:
        if counts.get(self._key(request), 0) >= self.most:
            raise TooManyRequests

    def count(self, request: Any) -> None:
        key = self._key(request)
        try:
            counts.incr(key)
        except ValueError:
            counts.add(key, 1)

    def _key(self, request: Any) -> str:
        return salted_hmac(self.name, BaseThrottle().get_ident(request) or "").hexdigest()


# Three times what a class of 200 behind one address needs.
ENROLMENTS = Limit("enrolments", 600)
WRONG_CODES = Limit("wrong codes", 600)
