"""The lists and editors of a study's articles, search tasks and questionnaires."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.forms import BaseInlineFormSet, ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from studyapp.models import Article, Questionnaire, SearchTask, Study
from studyapp.models.drafts import Place
from studyapp.studies import checks, drafts
from studyapp.studies.editing import add_instrument, editing, move_questionnaire
from studyapp.studies.forms.base import PictureForm
from studyapp.studies.forms.questionnaires import ItemForms, QuestionnaireForm
from studyapp.studies.forms.stimuli import ArticleForm, BulkForm, SearchResultForms, SearchTaskForm
from studyapp.studies.presets import instruments
from studyapp.studies.views.base import picked, reporting, saved, show, study_page, submitted

READING, SEARCH = [Study.Kind.READING], [Study.Kind.SEARCH]


def _problems(study: Study, page: str) -> list[str]:
    return [each.message for each in checks.running_problems(drafts.draft_definition(study)) if each.page == page]


def _change_ticked(request: HttpRequest, study: Study, rows: Any) -> None:
    """Delete the ticked rows of a list or, for articles, set whether they are used."""
    ticked = rows.filter(pk__in=picked(request, "row"))
    action = request.POST.get("action")
    if not ticked.exists():
        messages.warning(request, "Tick at least one row first.")
        return
    with reporting(request):
        with editing(study):
            if action == "delete":
                ticked.delete()
            elif action in ("use", "leave_out") and rows.model is Article:
                ticked.update(included=action == "use")
        saved(request, study)


def _editor(
    request: HttpRequest,
    study: Study,
    page: str,
    form: ModelForm,
    rows: BaseInlineFormSet | None = None,
    **context: Any,
) -> HttpResponse:
    """Show or save one article, search task or questionnaire, with the rows of the last two."""
    title = f"{'Edit the' if form.instance.pk else 'New'} {form.instance._meta.verbose_name}"
    if all([form.is_valid(), rows is None or rows.is_valid()]):
        with reporting(request, form):
            with editing(study):
                form.save()
                if rows is not None:
                    rows.save()
                for each in [form, *(rows or [])]:
                    if isinstance(each, PictureForm):
                        each.store_image(study)
            saved(request, study)
            return redirect(f"studies:{page}_new" if "another" in request.POST else f"studies:{page}", study.slug)
    back = reverse(f"studies:{page}", args=[study.slug])
    return show(request, "editor", study, title, form=form, rows=rows, back=back, **context)


@study_page(kinds=READING)
def articles(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        _change_ticked(request, study, study.articles)
        return redirect("studies:articles", study.slug)
    rows = study.articles.order_by("genre", "pk")
    notes = Counter(row.note for row in rows if row.note)
    return show(
        request,
        "articles",
        study,
        "Articles",
        rows=rows,
        notes=notes.most_common(),
        problems=_problems(study, "articles"),
    )


@study_page(kinds=READING)
def article(request: HttpRequest, study: Study, pk: int | None = None) -> HttpResponse:
    row = Article(study=study) if pk is None else get_object_or_404(study.articles, pk=pk)
    form = ArticleForm(*submitted(request), instance=row)
    return _editor(request, study, "articles", form, genres=form.genres.values())


@study_page(kinds=READING)
def upload(request: HttpRequest, study: Study) -> HttpResponse:
    from studyapp.studies.bulk import load_articles  # It loads pandas, which would slow the site's start.

    form = BulkForm(*submitted(request))
    if form.is_valid():
        with reporting(request, form):
            images = {image.name or "": image for image in request.FILES.getlist("images")}
            count = load_articles(study=study, file=form.cleaned_data["file"], images=images)
            messages.success(request, f"Added {count} article{'s' * (count != 1)}.")
            return redirect("studies:articles", study.slug)
    return show(request, "upload", study, "Upload articles", form=form, button="Add the articles")


@study_page(kinds=SEARCH)
def search_tasks(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        _change_ticked(request, study, study.search_tasks)
        return redirect("studies:search_tasks", study.slug)
    rows = study.search_tasks.annotate(
        result_count=Count("results"), image_count=Count("results", filter=Q(results__image__has_key="digest"))
    ).order_by("pk")
    return show(request, "search_tasks", study, "Search tasks", rows=rows, problems=_problems(study, "search_tasks"))


@study_page(kinds=SEARCH)
def search_task(request: HttpRequest, study: Study, pk: int | None = None) -> HttpResponse:
    row = SearchTask(study=study) if pk is None else get_object_or_404(study.search_tasks, pk=pk)
    form = SearchTaskForm(*submitted(request), instance=row)
    results = SearchResultForms(*submitted(request), instance=row)
    return _editor(request, study, "search_tasks", form, results, noun="result")


@study_page()
def questionnaires(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        with reporting(request):
            _change_questionnaires(request, study)
            saved(request, study)
        return redirect("studies:questionnaires", study.slug)
    rows = study.questionnaires.annotate(item_count=Count("items")).order_by("position", "pk")
    return show(
        request,
        "questionnaires",
        study,
        "Questionnaires",
        rows=[(row, [Place(place).label for place in row.places]) for row in rows],
        built_in=[each for key, each in instruments().items() if key not in {row.key for row in rows}],
        problems=_problems(study, "questionnaires"),
    )


def _change_questionnaires(request: HttpRequest, study: Study) -> None:
    if "add" in request.POST:
        add_instrument(study=study, key=request.POST["add"])
        return
    row = get_object_or_404(study.questionnaires, pk__in=picked(request, "row")[:1])
    action = request.POST.get("action")
    if action == "delete":
        with editing(study):
            row.delete()
    else:
        move_questionnaire(study=study, pk=row.pk, by=-1 if action == "earlier" else 1)


@study_page()
def questionnaire(request: HttpRequest, study: Study, pk: int | None = None) -> HttpResponse:
    if pk is None:
        agreement = list(instruments()["interest"].anchors)
        row = Questionnaire(study=study, position=drafts.next_position(study), anchors=agreement)
    else:
        row = get_object_or_404(study.questionnaires, pk=pk)
    form = QuestionnaireForm(*submitted(request), instance=row)
    items = ItemForms(*submitted(request), instance=row)
    return _editor(request, study, "questionnaires", form, items, noun="question")
