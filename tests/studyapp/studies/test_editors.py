import io

import PIL.Image
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from studyapp.models import Study
from studyapp.studies import services
from studyapp.studies.definition import definition_of
from studyapp.studies.drafts import draft_definition
from studyapp.studies.images import redrawn_image
from studyapp.studies.questionnaires import MAX_ITEMS
from tests.support.studies import draft_study, image_file, page_url, submit


def rows(prefix, *listed):
    """The posted fields of new rows."""
    data = {f"{prefix}-TOTAL_FORMS": len(listed)}
    for number, row in enumerate(listed):
        data |= {f"{prefix}-{number}-{name}": value for name, value in ({"position": number} | row).items()}
    return data


def test_a_new_study_gets_a_free_short_name_that_hides_its_title_and_belongs_to_its_maker(client, ada):
    for _ in range(2):
        submit(client, reverse("studies:new"), title="Does boredom show?", contact="Ada")

    assert sorted(Study.objects.filter(memberships__user=ada).values_list("slug", flat=True)) == [
        "reading-the-news-online",
        "reading-the-news-online-2",
    ]
    again = submit(client, reverse("studies:new"), title="Again", slug="reading-the-news-online")
    assert "already a study" in again.text


def test_a_copy_has_the_draft_pool_and_images_but_no_data_or_codes(client, ada):
    source = draft_study(owner=ada, completed_code="SECRET", quota=24)
    article = source.articles.first()
    submit(client, page_url("articles_edit", source, article.pk), upload=image_file(), included=False)
    source.participants.create(code="p1")

    submit(client, reverse("studies:new") + "?copy=news", title="Second")

    copy = Study.objects.get(title="Second")
    assert draft_definition(copy) == draft_definition(source)
    assert copy.articles.get(included=False).image["digest"] == copy.images.get().digest
    assert (copy.quota, copy.completed_code, copy.participants.count()) == (24, "", 0)


def test_saving_each_editor_untouched_changes_nothing(client, ada):
    reading, search = (
        services.create_from_preset(name, name, owner=ada, contact="Ada") for name in ("reading", "search")
    )
    client.post(page_url("questionnaires", reading), {"add": "ues"})
    before = draft_definition(reading), draft_definition(search)
    urls = [
        *(page_url(page, study) for page in ("texts", "design", "plan", "recruitment") for study in (reading, search)),
        *(page_url("questionnaires_edit", reading, row.pk) for row in reading.questionnaires.all()),
        page_url("articles_edit", reading, reading.articles.first().pk),
        page_url("search_tasks_edit", search, search.search_tasks.first().pk),
    ]

    assert [url for url in urls if submit(client, url).status_code != 302] == []
    assert (draft_definition(reading), draft_definition(search)) == before


def test_every_exclusion_rule_can_be_unticked(client, study):
    submit(client, page_url("plan", study), exclude=None)

    assert draft_definition(study).plan.exclude == ()


def test_going_back_to_a_ranked_design_gives_two_tasks(client, study):
    submit(client, page_url("design", study), design="assigned", task_count=6)
    assert "The square: 6 cells" in client.get(page_url("design", study)).text

    submit(client, page_url("design", study), design="ranked")

    page = client.get(page_url("design", study)).text
    assert draft_definition(study).task_count == 2
    assert [f"?cell={number}" in page for number in (1, 2, 3)] == [True, True, False]


def test_a_pasted_article_gets_paragraphs_a_name_and_the_known_spelling_of_its_genre(client, study):
    submit(client, page_url("articles_new", study), title="Ferry runs late", genre="SCIENCE", body="One.\r\nTwo.")

    article = draft_definition(study).stimulus("ferry_runs_late")
    assert (article.genre, [block.html for block in article.blocks]) == ("science", ["One.", "Two."])


def test_a_version_keeps_an_image_that_the_draft_replaced_and_unpublished_ones_go(client, study):
    url = page_url("articles_edit", study, study.articles.first().pk)
    submit(client, url, upload=image_file(colour="red"), alt="Red")
    (published,) = definition_of(services.publish(study)).pictures()
    submit(client, url, upload=image_file(colour="blue"))
    (replaced,) = draft_definition(study).pictures()

    submit(client, url, remove_image=True)

    assert PIL.Image.open(io.BytesIO(client.get(published.url).content)).getpixel((0, 0)) == (255, 0, 0)
    assert client.get(replaced.url).status_code == 404


def test_a_photograph_is_turned_upright_shrunk_and_stripped(client, study):
    exif = PIL.Image.Exif()
    exif.update({0x0112: 6, 0x013B: "A private name"})  # Orientation: turn right. Artist.
    upload = image_file("photo.jpg", (3200, 1600), exif=exif, comment="<script>")

    submit(client, page_url("articles_edit", study, study.articles.first().pk), upload=upload)

    (picture,) = draft_definition(study).pictures()
    served = client.get(picture.url)
    assert (picture.width, picture.height, served["Content-Type"]) == (800, 1600, "image/jpeg")
    assert b"private" not in served.content
    assert b"script" not in served.content
    assert served["X-Content-Type-Options"] == "nosniff"
    assert "sandbox" in served["Content-Security-Policy"]


def test_a_16_bit_grey_image_keeps_its_greys():
    PIL.Image.new("I;16", (4, 4), 100 * 257).save(content := io.BytesIO(), "PNG")

    image, _ = redrawn_image(SimpleUploadedFile("scan.png", content.getvalue()))

    assert PIL.Image.open(io.BytesIO(image.data)).getpixel((0, 0)) == (100, 100, 100)


@pytest.mark.parametrize(
    "content", [b'<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>', image_file().read()[:60]]
)
def test_what_is_not_a_whole_raster_image_is_refused(client, study, content):
    url = page_url("articles_edit", study, study.articles.first().pk)

    assert "is damaged, or is not" in submit(client, url, upload=SimpleUploadedFile("a.png", content)).text
    assert not study.images.exists()


def test_a_questionnaire_with_every_type_of_item_is_written_in_plain_words(client, study):
    items = rows(
        "items",
        {"text": "I liked it", "type": "likert", "scale": "Reading joy"},
        {"text": "I was bored", "type": "likert", "scale": "Reading joy", "reverse": "on"},
        {"text": "Pick Agree", "type": "likert", "expected": "Agree"},
        {"text": "Where?", "type": "single", "choices": "Home\r\n\r\nWork", "scale": "left over"},
        {"text": "Which?", "type": "multiple", "choices": "A\nB"},
        {"text": "Hours?", "type": "number", "minimum": 0, "maximum": 24},
        {"text": "何か？", "type": "text"},
    )

    submit(client, page_url("questionnaires_new", study), title="Your habits", places=["exit"], **items)

    (placement,) = draft_definition(study).placements("exit")
    assert placement.columns == ["reading_joy", "where", "hours"]
    assert placement.scales[0].reverse == ("i_was_bored",)
    assert placement.questionnaire.items[3].choices == ("Home", "Work")
    assert placement.questionnaire.items[6].key == "your_habits_question"


@pytest.mark.parametrize(
    ("names", "columns"),
    [
        (
            ["Perceived credibility of the source A", "Perceived credibility of the source B"],
            ["perceived_credibility_of_the_source_a", "perceived_credibility_of_the_source_b"],
        ),
        (["Qualité de-vie", "qualite_de_vie"], ["qualite_de_vie"]),
        (["Mood +", "Mood -"], []),
        (["1 factor", "2 factor"], []),
        (["β scale", "δ scale"], []),
    ],
)
def test_subscales_with_different_names_never_become_one_score(client, study, names, columns):
    items = rows("items", *({"text": "Well?", "type": "likert", "scale": name} for name in names))

    page = submit(client, page_url("questionnaires_new", study), title="Own", places=["exit"], **items).text

    assert [column for each in draft_definition(study).placements("exit") for column in each.columns] == columns
    assert ("use Latin letters" in page) == (not columns)


def test_a_faulty_questionnaire_is_shown_again_with_its_cause_and_not_saved(client, study):
    items = rows("items", {"text": "Pick one", "type": "likert", "expected": "Banana"})

    page = submit(client, page_url("questionnaires_new", study), title="Check", places=["exit"], **items).text

    assert "“Banana” is not a possible answer to “Pick one”" in page
    assert 'value="Pick one"' in page
    assert study.questionnaires.count() == 1


def test_the_longest_questionnaire_fits_in_one_request(client, study):
    item = dict.fromkeys(["id", "questionnaire", "choices", "minimum", "maximum", "expected", "key"], "")
    item |= {"text": "Yes?", "type": "likert", "scale": "all", "reverse": "on", "required": "on"}

    submit(client, page_url("questionnaires_new", study), title="Long", places=["exit"], **rows("items", *[item] * 80))

    assert len(draft_definition(study).questionnaires[1].items) == MAX_ITEMS


def test_questionnaires_are_added_once_moved_and_removed(client, study):
    url = page_url("questionnaires", study)
    for key in ("panas", "panas", "ues"):
        client.post(url, {"add": key})

    client.post(url, {"row": study.questionnaires.get(key="ues").pk, "action": "earlier"})
    client.post(url, {"row": study.questionnaires.get(key="interest").pk, "action": "delete"})

    assert [each.key for each in draft_definition(study).questionnaires] == ["ues", "panas"]
    assert "American Psychological Association" in client.get(url).text


def test_a_search_task_needs_two_results_and_keeps_their_order_and_images(client, ada):
    study = draft_study(kind="search", owner=ada, search_tasks=[])
    url, task = page_url("search_tasks_new", study), {"description": "Find it.", "query": "ferry times"}
    first = {"title": "First", "url": "a.example", "position": 1}
    second = {"title": "Second", "url": "b.example", "position": 0, "upload": image_file(), "alt": "Teal"}

    assert "it needs 2" in submit(client, url, **task, **rows("results", first)).text
    submit(client, url, **task, **rows("results", first, second))

    results = draft_definition(study).stimulus("ferry_times").results
    assert [(each.title, each.image and each.image.alt) for each in results] == [("Second", "Teal"), ("First", None)]
    assert client.get(results[0].image.url).status_code == 200


def test_the_short_name_is_fixed_by_publishing(client, study):
    submit(client, page_url("name", study), slug="renamed")
    study.refresh_from_db()
    services.publish(study)

    submit(client, page_url("name", study), slug="again", title="New title")

    assert Study.objects.values_list("slug", "title").get() == ("renamed", "New title")
