import pytest


@pytest.fixture
def support():
    from tests.support import studies  # pytest may read this file before Django is set up.

    return studies


@pytest.fixture
def ada(db, client, support):
    """A staff member with no Django permissions, signed in on `client`."""
    user = support.staff_member("ada")
    client.force_login(user)
    return user


@pytest.fixture
def study(ada, support):
    """Ada's reading study, ready to publish."""
    return support.draft_study(owner=ada, short=True)


@pytest.fixture
def empty_study(ada, support):
    return support.draft_study("empty", owner=ada, short=True, articles=[])
