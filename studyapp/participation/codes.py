"""Codes that people read off a screen or a slip of paper, and type."""

import re

from django.utils.crypto import get_random_string

from analysis.errors import InputError
from studyapp.models import LabCode, Study

# No 0, 1, I, L, O or U, which are misread. Twelve of these make 58 bits.
ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
LENGTH = 12
MOST_UNUSED = 2000


def new_code() -> str:
    return normalise(get_random_string(LENGTH, ALPHABET))


def new_pseudonym() -> str:
    return "p" + get_random_string(9, ALPHABET).lower()


def normalise(typed: str) -> str:
    """Return a code in its stored form, ABCD-EFGH-JKMN, whatever its case, spaces and dashes were."""
    return "-".join(re.findall(".{1,4}", re.sub("[^0-9A-Z]", "", typed.upper())))


def add_lab_codes(*, study: Study, count: int) -> list[LabCode]:
    if study.lab_codes.filter(used=False).count() + count > MOST_UNUSED:
        raise InputError(f"A study can have {MOST_UNUSED:,} unused codes at a time.")
    return LabCode.objects.bulk_create(LabCode(study=study, code=new_code()) for _ in range(count))
