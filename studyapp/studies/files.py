"""A study as one YAML file: its definition, and its images in Base64."""

import base64
from typing import Any

import yaml

from analysis.errors import InputError
from studyapp.models import Image, Study
from studyapp.studies.definition import Definition
from studyapp.studies.images import exact_image
from studyapp.studies.schema import parse, repeated

MAX_FILE_BYTES = 100 * 2**20
MAX_DEPTH = 12
MAX_VALUES = 200_000


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(
    str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)
)


class _Loader(yaml.CBaseLoader):
    """Reads every value as text, for the schema to convert, so that the choices No and 007 stay as typed."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        if twice := repeated(key.value for key, _ in node.value):
            raise yaml.MarkedYAMLError(problem=f"“{twice[0]}” is given twice", problem_mark=node.start_mark)
        return mapping


def write_study_file(study: Study, definition: Definition) -> bytes:
    """Return the file for a draft or version of the study. It holds no participants, members or completion codes."""
    lists = {"questionnaires", "articles", "search_tasks"}
    data = definition.model_dump(mode="json", exclude=lists, exclude_none=True)
    data |= definition.model_dump(mode="json", include=lists, exclude_defaults=True)
    if digests := {picture.digest for picture in definition.pictures()}:
        images = study.images.filter(digest__in=digests).order_by("digest")
        data["images"] = {image.digest: base64.encodebytes(image.data).decode() for image in images}
    text = yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110)
    return f"# A Readtrace study. Load it under “New study”.\n{text}".encode()


def read_study_file(content: bytes, name: str) -> tuple[Definition, list[Image]]:
    """Return the file's definition and its images, which are not yet saved."""
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{name} is over {MAX_FILE_BYTES // 2**20} MB.")
    try:
        _check_shape(content)
        data = yaml.load(content, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{name}{line}: {error.problem}.") from None
    except yaml.YAMLError:
        raise InputError(f"{name} is not UTF-8 text.") from None
    if not isinstance(data, dict) or "format" not in data:
        raise InputError(f"{name} is not a Readtrace study file: it has no “format” line.")
    if data.pop("format") != "1":
        raise InputError(f"{name} is not in format 1. It may come from a newer Readtrace.")
    encoded = data.pop("images", {})
    definition = parse(Definition, data, where=name)
    digests = {picture.digest for picture in definition.pictures()}
    return definition, [_image(encoded, digest, name) for digest in sorted(digests)]


def _check_shape(content: bytes) -> None:
    """Refuse, before anything is built, what could take far more memory than the file's size."""
    depth = 0
    event: Any
    for count, event in enumerate(yaml.parse(content, _Loader)):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent):
            problem = "a study file cannot use aliases (*name); write the value out"
        elif depth > MAX_DEPTH:
            problem = f"values are nested over {MAX_DEPTH} deep"
        elif count > MAX_VALUES:
            problem = f"there are over {MAX_VALUES:,} values"
        else:
            continue
        raise yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)


def _image(encoded: Any, digest: str, name: str) -> Image:
    where = f"{name}: the image {digest[:12]}"
    try:
        content = base64.b64decode(encoded[digest])
    except (KeyError, TypeError, ValueError):
        raise InputError(f"{where} is missing or damaged.") from None
    image, _ = exact_image(content, name=where)
    if image.digest != digest:
        raise InputError(f"{where} has been altered.")
    return image
