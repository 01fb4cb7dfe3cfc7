"""Schemathesis sends each endpoint requests made from the OpenAPI schema, valid and not."""

import pytest
import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, given, settings, strategies
from rest_framework.authtoken.models import Token
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from tests.support.runs import analysed_run

CHECKS = [not_a_server_error, content_type_conformance, response_schema_conformance]


@pytest.fixture
def one_connection(db):
    """Keep requests inside the test's transaction, as Django's own test client does."""
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


@given(data=strategies.data())
@settings(max_examples=12, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
def send(data, cases, existing, headers):
    case = data.draw(cases)
    # Each is also sent about things that exist, so that it gets past the 404.
    for path in (case.path_parameters, {name: existing[name] for name in case.path_parameters or ()}):
        case.path_parameters = path
        with transaction.atomic():
            case.call_and_validate(headers=headers, checks=CHECKS)
            transaction.set_rollback(True)


def test_no_request_breaks_the_api_or_its_schema(one_connection, admin_user):
    run = analysed_run()
    headers = {"Authorization": f"Token {Token.objects.create(user=admin_user).key}"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", get_wsgi_application())
    operations = [found.ok() for found in schema.get_all_operations()]
    assert len(operations) >= 15

    for operation in operations:
        number = run.study.trials.first().pk if "/trials/{id}" in operation.path else run.pk
        existing = {"slug": run.study.slug, "id": number, "name": "trials"}
        cases = operation.as_strategy() | operation.as_strategy(schemathesis.GenerationMode.NEGATIVE)
        send(existing=existing, headers=headers, cases=cases)
