"""What the admin's forms share: their layout, and fields for lists, names and images."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from django import forms
from django.forms.boundfield import BoundField

from analysis.errors import InputError
from studyapp.models import Image, Study
from studyapp.models.drafts import LINE
from studyapp.studies.images import redrawn_image, store_images
from studyapp.studies.schema import COLUMN_NAME, name_from


class Layout(forms.BaseForm):
    """Tells studies/_fields.html how to arrange a form."""

    folded: dict[str, list[str]] = {}  # Fields that few people need, under the heading that unfolds them.
    shown_when: dict[str, str] = {}  # "other:a b" shows a field only while the field `other` is a or b.

    def groups(self) -> Iterator[tuple[str, list[tuple[BoundField, str]]]]:
        tucked = {name for names in self.folded.values() for name in names}
        main = [field.name for field in self.visible_fields() if field.name not in tucked and field.name != "DELETE"]
        for heading, names in {"": main, **self.folded}.items():
            yield heading, [(self[name], self.shown_when.get(name, "")) for name in names if name in self.fields]


class Rows(forms.BaseInlineFormSet):
    """The questions of a questionnaire or the results of a search task."""

    def __init__(self, *args: Any, **options: Any) -> None:
        counts = {"too_few_forms": "Add some: it needs %(num)d.", "too_many_forms": "Remove some: %(num)d is the most."}
        super().__init__(*args, error_messages=counts, **options)

    def in_order(self) -> list[forms.ModelForm]:
        """Return the rows as the user has arranged them, saved or not."""
        return sorted(self.forms, key=lambda form: form.instance.position)


def text_box(rows: int, **attrs: str) -> forms.Textarea:
    return forms.Textarea(attrs={"rows": rows, **attrs})


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class LinesField(forms.CharField):
    """A list of texts, typed one to a line."""

    def __init__(self, *, rows: int, **options: Any) -> None:
        super().__init__(required=False, widget=text_box(rows), **options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        lines = [line.strip() for line in super().clean(value).splitlines() if line.strip()]
        if any(len(line) > LINE for line in lines):
            raise forms.ValidationError(f"A line can have {LINE} characters at most.")
        return lines

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)


class NameField(forms.CharField):
    """A column's name, made from words. Nothing is dropped from them, or “Mood +” and “Mood -” would be one score."""

    def clean(self, value: Any) -> str:
        letters = (
            sign for sign in unicodedata.normalize("NFKD", super().clean(value)) if not unicodedata.combining(sign)
        )
        name = re.sub(r"\b[\s-]+\b", "_", "".join(letters).casefold())
        if not COLUMN_NAME.fullmatch(name):
            raise forms.ValidationError("This names a column: use Latin letters, digits and spaces, a letter first.")
        return name


def free_key(form: forms.ModelForm, rows: Any, words: str, fallback: str) -> str:
    """Return the key that was typed, or make one from the words; either way, one that no other row has."""
    taken = set(rows.exclude(pk=form.instance.pk).values_list("key", flat=True))
    if (key := form.cleaned_data.get("key")) in taken:
        form.add_error("key", "This name is already in use in the study.")
    return key or name_from(words, fallback=fallback, taken=taken)


class PictureForm(Layout, forms.ModelForm):
    """Edits a row that has an `image`."""

    upload = forms.FileField(
        label="Image",
        required=False,
        help_text="PNG, JPEG, GIF or WebP.",
        widget=forms.FileInput(attrs={"accept": "image/png,image/jpeg,image/gif,image/webp"}),
    )
    alt = forms.CharField(
        label="Image description", required=False, max_length=LINE, help_text="For people who cannot see it."
    )
    remove_image = forms.BooleanField(label="Remove the image", required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.stored_picture = self.instance.image
        self.new_image: Image | None = None
        if self.stored_picture:
            self.initial["alt"] = self.stored_picture["alt"]
        else:
            del self.fields["remove_image"]

    def clean(self) -> dict[str, Any]:
        super().clean()
        picture = None if self.cleaned_data.get("remove_image") else self.stored_picture
        if upload := self.cleaned_data.get("upload"):
            try:
                self.new_image, uploaded = redrawn_image(upload)
                picture = uploaded.model_dump()
            except InputError as error:
                self.add_error("upload", str(error))
        self.instance.image = picture and picture | {"alt": self.cleaned_data.get("alt", "")}
        return self.cleaned_data

    def store_image(self, study: Study) -> None:
        if self.new_image:
            store_images(study=study, images=[self.new_image])
