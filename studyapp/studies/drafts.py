"""Between a study's editable rows and its definition, whose fields have the same names."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Max, Model

from studyapp import models
from studyapp.models import Study
from studyapp.studies.definition import Article, Definition, Plan, SearchResult, SearchTask
from studyapp.studies.questionnaires import Item, Questionnaire
from studyapp.studies.schema import Part, parse

_NOT_ON_DRAFT = {"format", "kind", "plan", "questionnaires", "articles", "search_tasks"}


def fields_of(row: Model, part: type[Part], *, without: Iterable[str] = ()) -> dict[str, Any]:
    return {name: getattr(row, name) for name in part.model_fields if name not in without}


def questionnaire_data(row: models.Questionnaire, items: Iterable[models.Item]) -> dict[str, Any]:
    return fields_of(row, Questionnaire, without=["items"]) | {"items": [fields_of(item, Item) for item in items]}


def search_task_data(row: models.SearchTask, results: Iterable[models.SearchResult]) -> dict[str, Any]:
    listed = [fields_of(result, SearchResult) for result in results]
    return fields_of(row, SearchTask, without=["results"]) | {"results": listed}


def draft_definition(study: Study) -> Definition:
    """Return the study as it is now being edited, whether or not it is ready to publish."""
    draft = models.Draft.objects.get(study=study)
    data = fields_of(draft, Definition, without=_NOT_ON_DRAFT) | {
        "kind": study.kind,
        "plan": fields_of(draft, Plan),
        "questionnaires": [
            questionnaire_data(row, row.items.all()) for row in study.questionnaires.prefetch_related("items")
        ],
        "articles": [fields_of(row, Article) for row in study.articles.filter(included=True)],
        "search_tasks": [
            search_task_data(row, row.results.all()) for row in study.search_tasks.prefetch_related("results")
        ],
    }
    return parse(Definition, data)


def write_draft(*, study: Study, definition: Definition) -> None:
    """Fill a new study's rows from a definition."""
    settings = definition.model_dump(mode="json", exclude=_NOT_ON_DRAFT) | definition.plan.model_dump(mode="json")
    models.Draft.objects.create(study=study, **settings)
    for questionnaire in definition.questionnaires:
        add_questionnaire(study=study, questionnaire=questionnaire)
    add_articles(study=study, articles=definition.articles)
    for task in definition.search_tasks:
        row = study.search_tasks.create(**task.model_dump(exclude={"results"}))
        models.SearchResult.objects.bulk_create(
            models.SearchResult(task=row, position=position, **result.model_dump())
            for position, result in enumerate(task.results)
        )


def next_position(study: Study) -> int:
    return (study.questionnaires.aggregate(last=Max("position"))["last"] or 0) + 1


def add_questionnaire(*, study: Study, questionnaire: Questionnaire) -> models.Questionnaire:
    row = study.questionnaires.create(
        position=next_position(study), **questionnaire.model_dump(mode="json", exclude={"items"})
    )
    models.Item.objects.bulk_create(
        models.Item(questionnaire=row, position=position, **item.model_dump(mode="json"))
        for position, item in enumerate(questionnaire.items)
    )
    return row


def add_articles(*, study: Study, articles: Iterable[Article], included: bool = True) -> None:
    models.Article.objects.bulk_create(
        models.Article(study=study, included=included, **article.model_dump()) for article in articles
    )
