"""Forms for a study as a whole."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db.models import QuerySet

from studyapp.models import Draft, Membership, Study
from studyapp.models.drafts import LINE, Design, Flag
from studyapp.studies import checks, drafts
from studyapp.studies.forms.base import Layout, text_box
from studyapp.studies.presets import PRESETS
from studyapp.studies.recruitment import recruitment_problem
from studyapp.studies.text import markup_problem


class NewStudyForm(Layout, forms.Form):
    title = forms.CharField(
        max_length=200, help_text="For you and your colleagues. The participants' pages have their own."
    )
    start = forms.ChoiceField(label="Start from", widget=forms.RadioSelect, initial=next(iter(PRESETS)))
    source = forms.ModelChoiceField(Study.objects.none(), label="Study to copy", required=False, to_field_name="slug")
    file = forms.FileField(label="Study file", required=False, widget=forms.FileInput(attrs={"accept": ".yaml,.yml"}))
    contact = forms.CharField(
        label="Contact for participants",
        max_length=LINE,
        required=False,
        help_text="A name and an email address, shown on the consent form.",
    )
    slug = forms.SlugField(
        label="Short name",
        max_length=80,
        required=False,
        help_text="Participants see it in the link. Leave it empty for one that does not give your title away.",
    )
    shown_when = {"source": "start:copy", "file": "start:file", "contact": f"start:{' '.join(PRESETS)}"}

    def __init__(self, *args: Any, sources: QuerySet[Study], **options: Any) -> None:
        super().__init__(*args, **options)
        fields: Any = self.fields
        fields["source"].queryset = sources
        fields["start"].choices = {
            **PRESETS,
            **({"copy": "A copy of one of my studies"} if sources.exists() else {}),
            "file": "A study file (YAML)",
        }

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        needed = {"copy": "source", "file": "file"}.get(data.get("start", ""))
        if needed and not data.get(needed) and needed not in self.errors:
            self.add_error(needed, "Choose one.")
        return data


class PartForm(Layout, forms.ModelForm):
    """Saves only its own fields, so that it cannot undo a change made meanwhile on another page."""

    def save(self, commit: bool = True) -> Any:
        self.instance.save(update_fields=list(self.fields))
        return self.instance


class NameForm(PartForm):
    class Meta:
        model = Study
        fields = ["title", "slug"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if self.instance.versions.exists():
            self.fields["slug"].disabled = True
            self.fields["slug"].help_text = "It is part of the participants' link, so publishing has fixed it."


class TextsForm(PartForm):
    folded = {"Language": ["language"]}

    class Meta:
        model = Draft
        fields = ["title", "contact", "consent", "instructions", "debrief", "language"]
        widgets = {"consent": text_box(18), "instructions": text_box(8), "debrief": text_box(8)}

    def clean(self) -> dict[str, Any]:
        for name in ("consent", "instructions", "debrief"):
            if problem := markup_problem(self.cleaned_data.get(name, "")):
                self.add_error(name, problem)
        return self.cleaned_data


class ReadingDesignForm(PartForm):
    shown_when = {"task_count": "design:assigned"}
    folded = {"Word-count check": ["min_words", "max_words"]}

    design = forms.ChoiceField(
        widget=forms.RadioSelect,
        choices={
            Design.RANKED_WITHIN_GENRE: (
                "Ranked within genre: people rank the titles, then read their top title of one genre and their "
                "bottom title of another"
            ),
            Design.RANKED: "Ranked: people rank the titles, then read their top and their bottom title",
            Design.ASSIGNED: "Assigned: no ranking; a Latin square sets each task's genre and pre-rated interest",
        },
    )

    class Meta:
        model = Draft
        fields = ["design", "task_count", "min_words", "max_words"]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("design") != Design.ASSIGNED:
            self.errors.pop("task_count", None)
            data["task_count"] = 2
        if data.get("min_words", 0) > data.get("max_words", float("inf")):
            self.add_error("max_words", "This is below the shortest length.")
        return data


class SearchDesignForm(PartForm):
    class Meta:
        model = Draft
        fields = ["task_count", "shuffle"]


class PlanForm(PartForm):
    primary_outcome = forms.ChoiceField(
        help_text="What you expect the cursor to predict. Analyses of anything else are marked exploratory."
    )
    exclude = forms.MultipleChoiceField(
        label="Leave a session out of the analysis when",
        choices=Flag,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Every session is flagged for all of these. A ticked one also excludes it, which you can undo.",
    )

    class Meta:
        model = Draft
        fields = ["primary_outcome", "exclude", "min_task_seconds", "max_hidden_seconds", "stop_after_failed_checks"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        outcome: Any = self.fields["primary_outcome"]
        columns = checks.outcome_columns(drafts.draft_definition(self.instance.study))
        outcome.choices = {"": "Choose…"} | {column: column.replace("_", " ") for column in columns}

    def clean(self) -> dict[str, Any]:
        # With no box ticked the browser sends nothing, which Django would take for "leave as it is".
        self.instance.exclude = self.cleaned_data.get("exclude", [])
        return self.cleaned_data


_RETURN_CODES = [f"{outcome}_code" for outcome in Study.Outcome.values if outcome != Study.Outcome.COMPLETED]


class RecruitmentForm(PartForm):
    shown_when = {"completion_url": "recruitment:open_link lab_codes sona"}
    folded = {"Return codes for people who do not finish": _RETURN_CODES}

    class Meta:
        model = Study
        fields = [
            "recruitment",
            "quota",
            "completed_code",
            "completion_url",
            "idle_minutes",
            "lab_mode",
            *_RETURN_CODES,
        ]
        widgets = {"recruitment": forms.RadioSelect}
        labels = {"recruitment": "People come through"}
        help_texts = {"completed_code": "Shown to those who finish. For Prolific, copy it from your Prolific study."}

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.instance.status == Study.Status.OPEN and (problem := recruitment_problem(Study(**data))):
            raise forms.ValidationError(f"The study is open. {problem}")
        for name in _RETURN_CODES:
            if data.get(name) and data[name] == data.get("completed_code"):
                self.add_error(name, "This is the completion code, so these people would count as having finished.")
        return data


class MemberForm(Layout, forms.Form):
    user = forms.ModelChoiceField(
        User.objects.filter(is_active=True, is_staff=True),
        label="User name",
        to_field_name="username",
        widget=forms.TextInput,
        error_messages={"invalid_choice": "No active account has this user name. An administrator can make one."},
    )
    role = forms.ChoiceField(
        widget=forms.RadioSelect,
        initial=Membership.Role.ANALYST,
        choices={
            Membership.Role.ANALYST: "Analyst: reads results and data, under pseudonyms",
            Membership.Role.EXPERIMENTER: "Experimenter: also edits and runs the study, and sees recruitment ids",
        },
    )


class DeleteForm(Layout, forms.Form):
    slug = forms.CharField(widget=forms.TextInput(attrs={"autocomplete": "off"}))

    def __init__(self, *args: Any, study: Study, **options: Any) -> None:
        super().__init__(*args, **options)
        self.study = study
        self.fields["slug"].label = f"To confirm, type {study.slug}"

    def clean_slug(self) -> str:
        if self.cleaned_data["slug"] != self.study.slug:
            raise forms.ValidationError("This is not the study's short name. Nothing was deleted.")
        return self.study.slug
