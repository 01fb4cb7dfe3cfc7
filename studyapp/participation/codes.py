"""Codes that people read off a screen or a slip of paper, and type."""

import re

from django.utils.crypto import get_random_string

from studyapp.models import LabCode, Study

# No 0, 1, I, L, O or U, which are misread. Twelve of these make 58 bits.
ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
LENGTH = 12


def new_code() -> str:
    return normalise(get_random_string(LENGTH, ALPHABET))


def new_pseudonym() -> str:
    return "p" + get_random_string(9, ALPHABET).lower()


def normalise(typed: str) -> str:
    """Return a code in its stored form, ABCD-EFGH-JKMN, whatever its case, spaces and dashes were."""
    return "-".join(re.findall(".{1,4}", re.sub("[^0-9A-Z]", "", typed.upper())))


def add_lab_codes(*, study: Study, count: int) -> list[LabCode]:
    return LabCode.objects.bulk_create(LabCode(study=study, code=new_code()) for _ in range(count))
