"""Who may see and change which study."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser, User
from django.db.models import QuerySet

from studyapp.models import Membership, Study


def studies_for(user: AbstractBaseUser | AnonymousUser, *, edit: bool = False) -> QuerySet[Study]:
    """Return the studies that the user may read or, with `edit`, run as an experimenter. A superuser has them all."""
    if not isinstance(user, User) or not (user.is_active and user.is_staff):
        return Study.objects.none()
    if user.is_superuser:
        return Study.objects.all()
    memberships = Membership.objects.filter(user=user)
    if edit:
        memberships = memberships.filter(role=Membership.Role.EXPERIMENTER)
    return Study.objects.filter(pk__in=memberships.values("study"))


def can_edit(user: AbstractBaseUser | AnonymousUser, study: Study) -> bool:
    return studies_for(user, edit=True).filter(pk=study.pk).exists()
