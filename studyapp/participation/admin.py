"""The admin's list of participant sessions, and the page of each. Roles in studies take the place of permissions."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.timezone import localtime

from studyapp.models import Participant, Study
from studyapp.participation import codes, quality, withdrawal
from studyapp.participation.attrition import between_cells
from studyapp.participation.details import flag_badges, session_details
from studyapp.participation.forms import ExclusionForm
from studyapp.participation.steps import step_label
from studyapp.studies.access import can_edit, studies_for
from studyapp.studies.choices import Flag

STUDY = "study__id__exact"


def sessions_url(study: Study) -> str:
    return f"{reverse('admin:studyapp_participant_changelist')}?{STUDY}={study.pk}"


def _exclusion_kind(session: Participant) -> str:
    return "staff" if session.decided_by_staff else "rules"


class StudyFilter(admin.RelatedFieldListFilter):
    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[Any]:
        return list(studies_for(request.user).order_by("title").values_list("pk", "title"))

    def has_output(self) -> bool:
        return True  # Django drops a filter that has one choice, and with it the study that the address names.


class QualityFilter(admin.SimpleListFilter):
    title = parameter_name = "quality"
    conditions = {
        "excluded": ~Q(exclusion_reason=""),
        "flagged": ~Q(flags={}),
        **{flag: Q(flags__has_key=flag) for flag in Flag.values},
    }

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, name.replace("_", " ").capitalize()) for name in self.conditions]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Participant]) -> QuerySet[Participant]:
        return queryset.filter(self.conditions.get(self.value() or "", Q()))


def _between_cells(request: HttpRequest) -> dict[str, dict[str, str]]:
    """Return the between levels of each cell of the study that the list is of, if it is of one."""
    return getattr(request, "between_cells", {})


class ConditionFilter(admin.SimpleListFilter):
    title = parameter_name = "condition"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        self.cells = _between_cells(request)
        pairs = dict.fromkeys(pair for levels in self.cells.values() for pair in levels.items())
        return [(f"{factor}:{level}", f"{factor} {level}") for factor, level in sorted(pairs)]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Participant]) -> QuerySet[Participant]:
        if not (chosen := self.value()):
            return queryset
        factor, _, level = chosen.partition(":")
        return queryset.filter(cell__in=[label for label, levels in self.cells.items() if levels.get(factor) == level])


@admin.register(Participant)
class SessionAdmin(admin.ModelAdmin):
    list_display = ["code", "study", "status", "current_step", "began", "minutes", "raised_flags", "excluded"]
    list_filter = [("study", StudyFilter), "status", QualityFilter, ConditionFilter]
    search_fields = ["code"]
    search_help_text = "By participant or, in studies that you run, by recruitment id or personal code."
    ordering = ["-started_at"]
    actions = None
    preserve_filters = False  # A session's page does not use them, and adding them to each link is slow.
    show_full_result_count = False
    change_list_template = "participation/staff/sessions.html"
    show_facets = admin.ShowFacets.NEVER

    def get_queryset(self, request: HttpRequest) -> QuerySet[Participant]:
        # A live site's visitors have no sessions to review, and its totals would not follow an exclusion.
        studies = studies_for(request.user).exclude(kind=Study.Kind.LIVE)
        return Participant.objects.filter(study__in=studies, is_preview=False)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Participant], search_term: str
    ) -> tuple[QuerySet[Participant], bool]:
        if not (term := search_term.replace("\0", "").strip()):
            return queryset, False
        private = Q(recruitment_id__iexact=term) | (Q(personal_code=codes.normalise(term)) & ~Q(personal_code=""))
        permitted = Q(study__in=studies_for(request.user, edit=True))
        return queryset.filter(Q(code__icontains=term) | (private & permitted)), False

    def lookup_allowed(self, lookup: str, value: Any, request: HttpRequest | None = None) -> bool:
        # Django lets an address filter by any field, which would let an analyst guess recruitment ids and codes.
        return lookup in (STUDY, "status__exact", QualityFilter.parameter_name, ConditionFilter.parameter_name)

    @admin.display(description="step")
    def current_step(self, session: Participant) -> str:
        return step_label(session.step)

    @admin.display(ordering="started_at")
    def began(self, session: Participant) -> str:
        return f"{localtime(session.started_at):%Y-%m-%d %H:%M %Z}"

    @admin.display(description="flags")
    def raised_flags(self, session: Participant) -> str:
        return flag_badges(session)

    @admin.display(ordering="exclusion_reason")
    def excluded(self, session: Participant) -> str:
        return session.exclusion_reason

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_view_permission(self, request: HttpRequest, obj: Participant | None = None) -> bool:
        return request.user.is_staff

    def has_add_permission(self, request: HttpRequest, obj: Participant | None = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        chosen = request.GET.get(STUDY)
        studies = [
            study for study in studies_for(request.user) if chosen is None or chosen.lstrip("0") == str(study.pk)
        ]
        for study in studies:
            quality.catch_up(study)
        shown = studies[0] if chosen and studies else None
        if shown:  # Django hands the columns and the filters nothing but the request.
            cells = between_cells(shown)
            request.between_cells = {label: levels for label, levels in cells.items() if levels}  # type: ignore[attr-defined]
        return super().changelist_view(request, {"title": "Sessions", "study": shown})

    def get_list_select_related(self, request: HttpRequest) -> list[str]:
        return [] if STUDY in request.GET else ["study"]

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        columns: list[Any] = [column for column in self.list_display if column != "study" or STUDY not in request.GET]
        if cells := _between_cells(request):

            def condition(session: Participant) -> str:
                return ", ".join(f"{factor} {level}" for factor, level in cells.get(session.cell, {}).items())

            columns.insert(1, condition)
        return columns

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **options: Any) -> HttpResponse:
        if (session := self.get_object(request, object_id)) is None:
            raise Http404
        study, edits = session.study, can_edit(request.user, session.study)
        form = ExclusionForm(request.POST if "exclude" in request.POST else None)
        if request.method == "POST":
            if not edits:
                raise Http404
            if not form.errors:
                return self._decide(request, session, form)
        quality.catch_up(study)
        session.refresh_from_db()
        context = self.admin_site.each_context(request) | session_details(session)
        context |= {"study": study, "title": f"Session {session.code}", "session": session, "form": form}
        context |= {"edits": edits, "step": step_label(session.step), "sessions_url": sessions_url(study)}
        context["exclusion_kind"] = _exclusion_kind(session)
        return render(request, "participation/staff/session.html", context)

    def _decide(self, request: HttpRequest, session: Participant, form: ExclusionForm) -> HttpResponse:
        if "erase" in request.POST:
            withdrawal.withdraw(participant=session, keep_recruitment_id="keep_id" in request.POST)
            messages.success(request, "The participant's data has been erased.")
            return redirect(sessions_url(session.study))
        if form.is_bound and session.decided_by_staff and session.exclusion_reason:
            messages.warning(request, "Someone has excluded this session meanwhile. Their reason, below, stands.")
        elif form.is_bound:
            quality.decide_exclusion(participant=session, reason=form.cleaned_data["reason"])
            messages.success(request, "Later analyses will leave this session out. Nothing was deleted.")
        elif "include" in request.POST:
            # The button names the exclusion that its page showed, so a second click does not undo another.
            if request.POST["include"] in ("", _exclusion_kind(session)):
                quality.undo_exclusion(participant=session)
            messages.success(request, "The exclusion is undone.")
        elif "follow_rules" in request.POST:
            quality.follow_rules(participant=session)
            messages.success(request, "The study's rules now decide whether this session is excluded.")
        return redirect(request.path)
