"""Adding many articles at once, from a spreadsheet or JSON."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from django.core.files import File

from analysis.errors import InputError
from analysis.readers.sources import decode
from analysis.readers.table import fits, key
from analysis.readers.tables import parse_table
from studyapp.models import Study
from studyapp.models.drafts import PROSE
from studyapp.studies import drafts, text
from studyapp.studies.definition import MAX_ARTICLES, Article
from studyapp.studies.editing import editing, known_genres
from studyapp.studies.images import redrawn_image, store_images
from studyapp.studies.schema import name_from, parse

MAX_FILE_BYTES = 10 * 2**20
# The names under which each field may come, best first. Other columns are ignored.
COLUMNS = {
    "title": "title|headline",
    "body": "text|body|paragraphs|content|article",
    "genre": "genre|category|topic",
    "condition": "condition|pre_rated|pre_rated_as",
    "key": "id|key",
    "image": "image",
    "alt": "image_description|image_alt",
    "author": "author",
    "source_url": "source_url|url",
    "licence": "licence|license",
    "licence_url": "licence_url|license_url",
    "note": "note",
}
_REQUIRED = [COLUMNS["title"], COLUMNS["body"]]

Record = tuple[str, dict[str, str]]  # Where it stands in the file, and its fields.


def load_articles(*, study: Study, file: File, images: Mapping[str, File]) -> int:
    """Add all of the file's articles or none, and return how many. `images` are the files that it names."""
    name = file.name or "The file"
    content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{name} is over {MAX_FILE_BYTES // 2**20} MB.")
    records = list((_json_records if name.lower().endswith(".json") else _table_records)(content, name))
    if not records:
        raise InputError(f"{name} holds no articles.")
    with editing(study):
        drafts.add_articles(study=study, articles=list(_articles(study, records, images)))
    return len(records)


def _articles(study: Study, records: list[Record], images: Mapping[str, File]) -> Iterator[Article]:
    genres = known_genres(study)
    keys = set(study.articles.values_list("key", flat=True))
    titles = set(study.articles.values_list("title", flat=True))
    given_keys = {fields["key"] for _, fields in records}
    uploads = {name.casefold(): file for name, file in images.items()}
    for where, fields in records:
        for field, word in (("title", "title"), ("body", "text")):
            if not fields[field]:
                raise InputError(f"{where}: the {word} is empty.")
        if fields["title"] in titles:
            raise InputError(f"{where}: there is already an article titled “{fields['title']}”.")
        if fields["key"] in keys:
            raise InputError(f"{where}: there is already an article with the id “{fields['key']}”.")
        image_name, alt = fields.pop("image"), fields.pop("alt")
        data: dict[str, Any] = fields | {
            "key": fields["key"] or name_from(fields["title"], fallback="article", taken=keys | given_keys),
            "genre": genres.setdefault(fields["genre"].casefold(), fields["genre"]),
            "condition": fields["condition"].casefold(),
        }
        if image_name:
            if (upload := uploads.get(image_name.casefold())) is None:
                raise InputError(f"{where}: the image “{image_name}” is not among the images that you chose.")
            image, picture = redrawn_image(upload)
            store_images(study=study, images=[image])
            data["image"] = picture.model_dump() | {"alt": alt}
        article = parse(Article, data, where=where)
        keys.add(article.key)
        titles.add(article.title)
        yield article


def _check_count(count: int, name: str) -> None:
    if count > MAX_ARTICLES:
        raise InputError(f"{name} has {count:,} articles; a study holds {MAX_ARTICLES} at most.")


def _table_records(content: bytes, name: str) -> Iterator[Record]:
    table = parse_table(content, name, [_REQUIRED])
    _check_count(len(table), name)
    columns = {
        field: table.text(pattern).tolist() if pattern in _REQUIRED or table.has(pattern) else [""] * len(table)
        for field, pattern in COLUMNS.items()
    }
    for row, line in enumerate(table.lines):
        fields = {field: cells[row] for field, cells in columns.items()}
        yield f"{name}, line {line}", fields | {"body": text.separate_paragraphs(fields["body"])}


def _json_records(content: bytes, name: str) -> Iterator[Record]:
    source = decode(content, name)
    try:
        data = json.loads(source, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        raise InputError(f"{name}, line {error.lineno}: this is not valid JSON ({error.msg}).") from None
    except RecursionError:
        raise InputError(f"{name} is nested too deeply.") from None
    listed = data.get("articles") if isinstance(data, dict) else data
    if not isinstance(listed, list) or not all(isinstance(entry, dict) for entry in listed):
        raise InputError(f"{name} must hold a list of articles, each with a title and a text.")
    _check_count(len(listed), name)
    for number, entry in enumerate(listed, 1):
        where = f"{name}, article {number}"
        yield where, {field: _json_text(entry, field, where) for field in COLUMNS}


def _json_text(entry: dict[str, Any], field: str, where: str) -> str:
    names = (name for option in COLUMNS[field].split("|") for name in entry if fits(key(name), option))
    value = next((entry[name] for name in names if entry[name] is not None), "")
    parts = value if field == "body" and isinstance(value, list) else [value]
    try:
        size = len("\n\n".join(parts).encode().decode())  # Fails on what is not text, and on half a surrogate pair.
    except (TypeError, UnicodeError):
        raise InputError(f"{where}: the {field} is not text.") from None
    if size > PROSE:
        raise InputError(f"{where}: the {field} is over {PROSE:,} characters long.")
    if isinstance(value, list):
        return "\n\n".join(text.literal_paragraph(part) for part in value if part.strip())
    return text.separate_paragraphs(value) if field == "body" else value.strip()
