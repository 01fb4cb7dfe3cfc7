"""What is remembered about a study must never outlive a change."""

import psycopg2
import pytest
from django.conf import settings
from django.db import transaction

from studyapp.caching import until_next_commit
from studyapp.models import Study

pytestmark = pytest.mark.django_db(transaction=True)


@until_next_commit
def title_of(study):
    return Study.objects.get(pk=study.pk).title


def test_each_study_is_read_once_while_nothing_changes(django_assert_num_queries):
    studies = [Study.objects.create(slug=name, title=name) for name in "ab"]
    assert list(map(title_of, studies)) == ["a", "b"]

    with django_assert_num_queries(2):  # The snapshot, for each.
        assert list(map(title_of, studies)) == ["a", "b"]


def test_a_change_shows_when_it_commits_though_it_began_before_the_last_read():
    study = Study.objects.create(slug="a", title="Old")
    other = psycopg2.connect(settings.DATABASE_URL)
    other.cursor().execute("UPDATE studyapp_study SET title = 'New'")
    Study.objects.create(slug="later")
    before = title_of(study)

    other.commit()
    other.close()

    assert (before, title_of(study)) == ("Old", "New")


def test_a_transaction_sees_its_own_change_and_leaves_none_behind_when_undone():
    study = Study.objects.create(slug="a", title="Old")
    assert title_of(study) == "Old"

    with transaction.atomic():
        Study.objects.update(title="New")
        assert title_of(study) == "New"
        transaction.set_rollback(True)

    assert title_of(study) == "Old"
