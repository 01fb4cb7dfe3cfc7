"""Many rows at once. Through model instances and field converters, Django would take several times as long."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import JSONField, Model, QuerySet
from django.db.models.expressions import RawSQL


def by_keys(pks: Iterable[int]) -> RawSQL:
    """Return primary keys as one array for `pk__in`, which is far quicker to send than a parameter for each."""
    return RawSQL("SELECT unnest(%s::bigint[])", ["{" + ",".join(map(str, pks)) + "}"])


def keys_of(rows: Iterable[Model]) -> RawSQL:
    return by_keys(row.pk for row in rows)


def fetch_rows(rows: QuerySet[Any, Any]) -> list[tuple]:
    """Return the rows of a `values_list` as the driver gives them, so a JSON field's value is still text."""
    try:
        sql, parameters = rows.query.sql_with_params()
    except EmptyResultSet:
        return []
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall()


def fetch_pages(rows: QuerySet[Any, Any], size: int) -> Iterator[list[tuple]]:
    """Yield what `fetch_rows` returns, that many rows at a time. The last page is shorter, and may be empty."""
    # One cursor on the server: a query for each page would join and sort all the rows again.
    with connection.chunked_cursor() as cursor:
        cursor.execute(*rows.query.sql_with_params())
        while len(page := cursor.fetchmany(size)) == size:
            yield page
        yield page


def insert_rows(model: type[Model], rows: Sequence[Mapping[str, Any]]) -> None:
    """Add rows in their order. They are keyed by attribute, as `trial_id`, and a missing one takes its default."""
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns = []
    for field in fields:
        name, default = field.attname, field.get_default()
        values = [row.get(name, default) for row in rows]
        columns.append([json.dumps(value) for value in values] if isinstance(field, JSONField) else values)
    quoted = connection.ops.quote_name
    names = ", ".join(quoted(str(field.column)) for field in fields)
    # With no length in the type, text that is too long is refused and not cut.
    arrays = ", ".join(f"%s::{str(field.db_type(connection)).partition('(')[0]}[]" for field in fields)
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {quoted(model._meta.db_table)} ({names}) SELECT * FROM unnest({arrays})", columns)
