"""The first staff account."""

import secrets

from django.contrib.auth.models import User
from django.db import transaction

from studyapp.local.home import home

USERNAME = "admin"


@transaction.atomic
def first_login() -> tuple[str, str] | None:
    """Create a superuser where there is none. Return its name and generated password until that is changed."""
    stored = home() / "first-password"
    if not User.objects.filter(is_superuser=True).exists() and not User.objects.filter(username=USERNAME).exists():
        stored.touch(mode=0o600)
        stored.write_text(secrets.token_hex(10))
        User.objects.create_superuser(USERNAME, password=stored.read_text())
        return USERNAME, stored.read_text()
    user = User.objects.filter(username=USERNAME).first()
    if user and stored.exists() and user.check_password(stored.read_text()):
        return USERNAME, stored.read_text()
    stored.unlink(missing_ok=True)
    return None
