"""Every address of the site."""

import re

from django.urls import get_resolver


def routes(patterns=None, prefix="", namespace=""):
    """Yield each URL's name and route."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(each.pattern)
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, route, f"{each.namespace}:" if each.namespace else namespace)
        elif each.name or not route.startswith("admin/"):  # The admin's unnamed ones only redirect to named ones.
            yield f"{namespace}{each.name}", route


def filled(route, values):
    """Return the route's path, with the values in its blanks."""
    return "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda blank: str(values[blank[1]]), route)
