"""pytest may read this file before Django is set up, so the fixtures import what they need."""

import pytest


@pytest.fixture
def news(db):
    from tests.support.dashboards import analysed_studies

    return analysed_studies()


@pytest.fixture
def analyst(client, news):
    """A client signed in as an analyst of the study."""
    from tests.support.studies import staff_member

    client.force_login(staff_member("analyst", news, "analyst"))
    return client
