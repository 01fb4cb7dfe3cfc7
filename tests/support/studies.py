"""Studies for tests, with filler for articles and search results."""

import io
from itertools import product

import PIL.Image
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.forms import BaseFormSet
from django.urls import reverse

from studyapp.studies import services
from studyapp.studies.definition import Definition
from studyapp.studies.presets import instruments, load_preset
from studyapp.studies.schema import parse

GENRES = ("crime", "science", "lifestyle")
SENTENCE = "The harbour ferry left a little later than the timetable said. "  # 11 words.


def filler_articles(genres=GENRES, each=1, conditions=("interesting", "uninteresting")):
    """Articles of six paragraphs and 330 words, with keys such as crime-interesting-1."""
    return [
        {
            "key": f"{genre}-{condition}-{number}",
            "title": f"A report on {genre}, {condition}, number {number}",
            "genre": genre,
            "condition": condition,
            "body": "\n\n".join([SENTENCE * 5] * 6),
        }
        for genre, condition, number in product(genres, conditions, range(1, each + 1))
    ]


def filler_search_tasks(count=2):
    """Tasks of alternating type, with five results of which the first is correct."""
    return [
        {
            "key": f"task-{number}",
            "type": "navigational" if number % 2 else "informational",
            "description": f"Find the timetable of ferry {number}.",
            "query": f"ferry {number} timetable",
            "results": [
                {"title": f"Result {rank}", "url": f"site{rank}.example", "snippet": SENTENCE, "correct": rank == 1}
                for rank in range(1, 6)
            ],
        }
        for number in range(1, count + 1)
    ]


def make_definition(kind="reading", *, short=False, **changes):
    """A preset with filler stimuli. `short` asks only about interest (reading) or nothing (search).

    `changes` are fields of Definition; a questionnaire may be given as the key of a built-in one.
    """
    data = load_preset(f"{kind}-own")[0].model_dump() | {"contact": "Ada Quill, ada@lab.example"}
    if kind == "reading":
        data["articles"] = filler_articles()
    else:
        data |= {"search_tasks": filler_search_tasks(), "task_count": 2}
    if short:
        data["questionnaires"] = ["interest"] if kind == "reading" else []
    data |= changes
    data["questionnaires"] = [instruments()[each] if isinstance(each, str) else each for each in data["questionnaires"]]
    return parse(Definition, data)


def draft_study(slug="news", *, kind="reading", short=False, owner=None, **options):
    """`options` are fields of Definition (design, articles, plan, …) or of Study (quota, recruitment, …)."""
    changes = {name: options.pop(name) for name in list(options) if name in Definition.model_fields}
    definition = make_definition(kind, short=short, **changes)
    return services.create_study(definition=definition, slug=slug, owner=owner, **options)


def open_study(slug="news", **options):
    """A published, open study. It takes the options of `draft_study`."""
    study = draft_study(slug, **options)
    services.publish(study)
    services.set_status(study=study, status="open")
    return study


def staff_member(name, study=None, role="experimenter"):
    """A staff user with no password and no Django permissions; sign in with `client.force_login`."""
    user = User.objects.create(username=name, is_staff=True)
    if study:
        study.memberships.create(user=user, role=role)
    return user


def image_file(name="photo.png", size=(40, 30), colour="teal", **options):
    """An upload in the format that its name says. `options` go to Pillow's `save`."""
    content = io.BytesIO()
    content.name = name
    PIL.Image.new("RGB", size, colour).save(content, **options)
    return SimpleUploadedFile(name, content.getvalue())


def unclosed_tags(count, paragraphs):
    """HTML that grows to `count` times `paragraphs` elements when a parser repairs it."""
    return "<p>" + "".join(f"<b a={number}>" for number in range(count)) + "<p>x" * paragraphs


def form_data(response, **changes):
    """What a browser would post from the page's form and its rows, after these changes. None clears a field."""
    rows = response.context.get("rows")
    forms = [response.context["form"], *([rows.management_form, *rows] if isinstance(rows, BaseFormSet) else [])]
    data = {field.html_name: field.value() for form in forms for field in form} | changes
    return {name: value for name, value in data.items() if value is not None and value is not False}


def submit(client, url, **changes):
    """Open a page, change some fields and post its form."""
    return client.post(url, form_data(client.get(url), **changes))


def page_url(name, study, *parts):
    return reverse(f"studies:{name}", args=[study.slug, *parts])
