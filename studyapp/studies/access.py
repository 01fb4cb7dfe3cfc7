"""Who may see and change which study."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser, User
from django.db.models import QuerySet

from studyapp.models import Membership, Study


def studies_for(user: AbstractBaseUser | AnonymousUser, *, edit: bool = False) -> QuerySet[Study]:
    """Return the studies that the user may read or, with `edit`, run as an experimenter. A superuser has them all."""
    if _runs_everything(user):
        return Study.objects.all()
    if not isinstance(user, User) or not (user.is_active and user.is_staff):
        return Study.objects.none()
    memberships = Membership.objects.filter(user=user)
    if edit:
        memberships = memberships.filter(role=Membership.Role.EXPERIMENTER)
    return Study.objects.filter(pk__in=memberships.values("study"))


def can_edit(user: AbstractBaseUser | AnonymousUser, study: Study) -> bool:
    return _runs_everything(user) or studies_for(user, edit=True).filter(pk=study.pk).exists()


def _runs_everything(user: AbstractBaseUser | AnonymousUser) -> bool:
    return isinstance(user, User) and user.is_active and user.is_staff and user.is_superuser
