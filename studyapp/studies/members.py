"""Who works on a study."""

from django.contrib.auth.models import User
from django.db import transaction

from analysis.errors import InputError
from studyapp.models import Membership, Study


@transaction.atomic
def set_role(*, study: Study, user: User, role: str | None) -> None:
    """Give the user a role in the study, or with None remove them. The last experimenter stays."""
    # The lock stops two experimenters from removing each other at once.
    experimenters = study.memberships.select_for_update().filter(role=Membership.Role.EXPERIMENTER)
    if role != Membership.Role.EXPERIMENTER and [each.user_id for each in experimenters] == [user.pk]:
        raise InputError("A study needs an experimenter. Add another one first.")
    if role is None:
        study.memberships.filter(user=user).delete()
    else:
        study.memberships.update_or_create(user=user, defaults={"role": role})
