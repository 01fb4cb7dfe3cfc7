"""Forms for articles and search tasks."""

from typing import Any

from django import forms

from studyapp.models import Article, SearchResult, SearchTask
from studyapp.models.drafts import PROSE
from studyapp.studies import text
from studyapp.studies.definition import MAX_RESULTS
from studyapp.studies.editing import known_genres
from studyapp.studies.forms.base import Layout, ManyFilesInput, PictureForm, Rows, free_key, text_box
from studyapp.studies.schema import IDENTIFIER

_KEY_HELP = "Leave it empty to have one made."


def _checked_key(form: forms.ModelForm) -> str:
    key = form.cleaned_data["key"]
    if key and not IDENTIFIER.fullmatch(key):
        raise forms.ValidationError("Use letters, digits, dots, - and _, and start with a letter or digit.")
    return key


class ArticleForm(PictureForm):
    folded = {
        "Image": ["upload", "alt", "remove_image"],
        "Credit, shown with the article": ["author", "source_url", "licence", "licence_url"],
        "Pre-rated interest, and more": ["condition", "included", "key", "note"],
    }
    clean_key = _checked_key

    class Meta:
        model = Article
        fields = [
            *("title", "genre", "body", "author", "source_url", "licence", "licence_url"),
            *("condition", "included", "key", "note"),
        ]
        widgets = {"body": text_box(16), "genre": forms.TextInput(attrs={"list": "genres"})}
        help_texts = {
            "genre": "Such as science or sport. Leave it empty on every article if genre does not matter.",
            "body": "Paste it as it is. Start a line with ## for a subheading; *stars* make italics.",
            "condition": "Only the assigned design uses it. Pre-rating can fill it in.",
            "key": _KEY_HELP,
        }

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        draft = self.instance.study.draft
        self.genres = known_genres(self.instance.study)
        self.fields["body"].widget.attrs["data-words"] = f"{draft.min_words} {draft.max_words}"

    def clean_genre(self) -> str:
        genre = self.cleaned_data["genre"]
        return genre if genre.casefold() == self.instance.genre.casefold() else self.genres.get(genre.casefold(), genre)

    def clean_body(self) -> str:
        body = text.separate_paragraphs(self.cleaned_data["body"])
        if len(body) > PROSE:
            raise forms.ValidationError(f"With empty lines between its paragraphs, this is over {PROSE:,} characters.")
        if problem := text.markup_problem(body, article=True):
            raise forms.ValidationError(problem)
        if not text.article_blocks(body):
            raise forms.ValidationError("None of this is text that can be shown.")
        return body

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        articles = self.instance.study.articles
        if articles.exclude(pk=self.instance.pk).filter(title=data.get("title")).exists():
            self.add_error("title", "The study already has an article with this title.")
        data["key"] = free_key(self, articles, data.get("title", ""), "article")
        return data


class BulkForm(Layout, forms.Form):
    file = forms.FileField(
        help_text="CSV, Excel (xlsx) or JSON.", widget=forms.FileInput(attrs={"accept": ".csv,.tsv,.txt,.xlsx,.json"})
    )
    images = forms.Field(
        required=False,
        widget=ManyFilesInput(attrs={"accept": "image/*"}),
        help_text="If the file has an image column, choose the images that it names, up to 99.",
    )


class SearchTaskForm(Layout, forms.ModelForm):
    folded = {"Name in the data": ["key"]}
    clean_key = _checked_key

    class Meta:
        model = SearchTask
        fields = ["description", "query", "type", "key"]
        widgets = {"description": text_box(2)}
        help_texts = {"type": "Navigational: reach one known site. Informational: find a fact.", "key": _KEY_HELP}

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        data["key"] = free_key(self, self.instance.study.search_tasks, data.get("query", ""), "task")
        return data


class SearchResultForm(PictureForm):
    folded = {"Image": ["upload", "alt", "remove_image"]}

    class Meta:
        model = SearchResult
        fields = ["position", "title", "url", "snippet", "correct"]
        widgets = {"position": forms.HiddenInput, "snippet": text_box(2)}


SearchResultForms = forms.inlineformset_factory(
    SearchTask,
    SearchResult,
    SearchResultForm,
    Rows,
    extra=0,
    min_num=2,
    max_num=MAX_RESULTS,
    validate_min=True,
    validate_max=True,
)
