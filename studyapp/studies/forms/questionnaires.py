"""Forms for a questionnaire and its items."""

from typing import Any

from django import forms

from analysis.errors import InputError
from studyapp import models
from studyapp.models.drafts import ItemType, Place
from studyapp.studies import drafts
from studyapp.studies.forms.base import Layout, LinesField, NameField, Rows, free_key, text_box
from studyapp.studies.questionnaires import MAX_ITEMS, Item, Questionnaire
from studyapp.studies.schema import name_from, parse

# The types of item that each field applies to, and its value on the others.
_APPLIES: dict[str, tuple[list[str], Any]] = {
    "choices": ([ItemType.LIKERT, ItemType.SINGLE, ItemType.MULTIPLE], []),
    "minimum": ([ItemType.NUMBER], None),
    "maximum": ([ItemType.NUMBER], None),
    "scale": ([ItemType.LIKERT], ""),
    "reverse": ([ItemType.LIKERT], False),
}


class QuestionnaireForm(Layout, forms.ModelForm):
    folded = {"Scoring": ["scoring", "total_scale", "key"], "Citation and rights": ["citation", "rights"]}

    places = forms.MultipleChoiceField(
        label="Ask it",
        choices=Place,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Tick when participants should get it."},
    )
    anchors = LinesField(
        rows=5,
        label="Rating scale",
        help_text="Its points, one a line, lowest first. For a point without words, type its number.",
    )

    class Meta:
        model = models.Questionnaire
        fields = ["title", "instructions", "places", "anchors", "scoring", "total_scale", "key", "citation", "rights"]
        field_classes = {"key": NameField, "total_scale": NameField}
        widgets = {"instructions": text_box(2), "citation": text_box(3), "rights": text_box(3)}

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        data["key"] = free_key(self, self.instance.study.questionnaires, data.get("title", ""), "questionnaire")
        return data


class ItemForm(Layout, forms.ModelForm):
    folded = {"Attention check, and name in the data": ["expected", "key"]}
    shown_when = {name: f"type:{' '.join(types)}" for name, (types, _) in _APPLIES.items()}

    choices = LinesField(rows=3, help_text="One a line. For a rating, leave it empty to use the questionnaire's scale.")

    class Meta:
        model = models.Item
        fields = [
            *("position", "text", "type", "choices", "minimum", "maximum"),
            *("scale", "reverse", "required", "expected", "key"),
        ]
        field_classes = {"key": NameField, "scale": NameField}
        widgets = {"position": forms.HiddenInput}

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.errors:
            data.update({name: blank for name, (types, blank) in _APPLIES.items() if data["type"] not in types})
            _validate(Item, {name: data[name] for name in Item.model_fields} | {"key": "unnamed"})
        return data


class _Items(Rows):
    def clean(self) -> None:
        """Name the new items, and check them together with their questionnaire, whose form was cleaned first."""
        if any(self.errors) or not (self.instance.title and self.instance.places):
            return
        items = [form.instance for form in self.forms if form.instance.text and not form.cleaned_data.get("DELETE")]
        for item in items:
            taken = {other.key for other in items}
            item.key = item.key or name_from(item.text, fallback=f"{self.instance.key[:30]}_question", taken=taken)
        _validate(Questionnaire, drafts.questionnaire_data(self.instance, items))


def _validate(part: type[Item | Questionnaire], data: dict[str, Any]) -> None:
    try:
        parse(part, data)
    except InputError as error:
        raise forms.ValidationError(str(error)) from None


ItemForms = forms.inlineformset_factory(
    models.Questionnaire,
    models.Item,
    ItemForm,
    _Items,
    extra=0,
    min_num=1,
    max_num=MAX_ITEMS,
    validate_min=True,
    validate_max=True,
)
