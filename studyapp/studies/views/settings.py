"""The pages that each edit one side of a study."""

from typing import Any

from django.contrib import messages
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from studyapp.models import Study
from studyapp.studies import checks, designs, drafts, services
from studyapp.studies.access import can_edit
from studyapp.studies.definition import definition_of
from studyapp.studies.editing import editing
from studyapp.studies.forms import study as forms
from studyapp.studies.members import set_role
from studyapp.studies.recruitment import recruitment_problem
from studyapp.studies.views.base import SAVED, picked, reporting, saved, show, study_page, submitted
from studyapp.studies.views.study import entry_link


def _save_draft(request: HttpRequest, study: Study, form: ModelForm) -> bool:
    if form.is_valid():
        with reporting(request, form):
            with editing(study):
                form.save()
            saved(request, study)
            return True
    return False


@study_page()
def texts(request: HttpRequest, study: Study) -> HttpResponse:
    form = forms.TextsForm(*submitted(request), instance=study.draft)
    if _save_draft(request, study, form):
        return redirect(study)
    lead = (
        "Check these against your ethics approval. An empty line starts a paragraph, ## a heading and - a list item; "
        "**stars** make bold."
    )
    return show(request, "form", study, checks.PAGES["texts"], form=form, lead=lead)


@study_page()
def plan(request: HttpRequest, study: Study) -> HttpResponse:
    form = forms.PlanForm(*submitted(request), instance=study.draft)
    if _save_draft(request, study, form):
        return redirect(study)
    lead = "Decide this before there is data. It is frozen with each published version."
    if services.versions_taken(study).exists():
        lead += f" People have taken part, so “{services.primary_outcome(study)}” stays the primary outcome."
    return show(request, "form", study, checks.PAGES["plan"], form=form, lead=lead)


@study_page(analysts=True)
def design(request: HttpRequest, study: Study) -> HttpResponse:
    form_class = forms.ReadingDesignForm if study.kind == Study.Kind.READING else forms.SearchDesignForm
    form = form_class(*submitted(request), instance=study.draft)
    if _save_draft(request, study, form):
        return redirect("studies:design", study.slug)
    definition = drafts.draft_definition(study)
    context: dict[str, Any] = {"problems": list(checks.stimulus_problems(definition))}
    if not context["problems"]:
        cells = designs.cells(definition)
        context |= {"cells": cells, "uneven": checks.quota_advice(study.quota, len(cells))}
    return show(request, "design", study, checks.PAGES["design"], form=form, definition=definition, **context)


@study_page()
def recruitment(request: HttpRequest, study: Study) -> HttpResponse:
    # The form gets its own copy, so that the link on the page is the saved one even when the form is refused.
    form = forms.RecruitmentForm(*submitted(request), instance=Study.objects.get(pk=study.pk))
    if form.is_valid():
        form.save()
        messages.success(request, SAVED)
        return redirect("studies:recruitment", study.slug)
    version = services.current_version(study)
    definition = definition_of(version) if version else drafts.draft_definition(study)
    warnings = [recruitment_problem(study)]
    if not any(checks.stimulus_problems(definition)):
        cell_count = len(designs.cells(definition))
        form.fields["quota"].help_text += f" A multiple of {cell_count} fills the design's cells evenly."
        warnings.append(checks.quota_advice(study.quota, cell_count))
    link = entry_link(request, study)
    return show(request, "recruitment", study, "Recruitment", form=form, link=link, warnings=filter(None, warnings))


@study_page(kinds=Study.Kind.values)
def name(request: HttpRequest, study: Study) -> HttpResponse:
    form = forms.NameForm(*submitted(request), instance=Study.objects.get(pk=study.pk))
    if form.is_valid():
        messages.success(request, SAVED)
        return redirect(form.save())
    return show(request, "form", study, "Rename the study", form=form)


@study_page(kinds=Study.Kind.values)
def members(request: HttpRequest, study: Study) -> HttpResponse:
    removing = "remove" in request.POST
    form = forms.MemberForm() if removing else forms.MemberForm(*submitted(request))
    if removing or form.is_valid():
        with reporting(request):
            if removing:
                membership = get_object_or_404(study.memberships, pk__in=picked(request, "remove")[:1])
                set_role(study=study, user=membership.user, role=None)
            else:
                set_role(study=study, **form.cleaned_data)
            messages.success(request, SAVED)
        if can_edit(request.user, study):
            return redirect("studies:members", study.slug)
        return redirect("admin:index")
    memberships = study.memberships.select_related("user").order_by("user__username")
    return show(request, "members", study, "Members", form=form, memberships=memberships)
