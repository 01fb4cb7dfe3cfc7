"""The short name of a study that a command creates."""

from django.core.exceptions import ValidationError

from analysis.errors import InputError
from studyapp.models import Study


def check_slug(slug: str) -> None:
    try:
        Study._meta.get_field("slug").clean(slug, None)
    except ValidationError as error:
        raise InputError(f"{slug!r:.90} cannot be a study's short name. {' '.join(error.messages)}") from None
