"""What a design's factors, questions and practice tasks make of a person's steps and data."""

import io
import re
from operator import itemgetter

import pandas as pd
import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from studyapp.exchange.exporting import export_files
from studyapp.models import PageLoad, Participant
from studyapp.participation import quality
from studyapp.participation.admin import sessions_url
from studyapp.participation.attrition import COUNTS, attrition_table, counts_by_condition
from studyapp.participation.steps import Route
from studyapp.studies.designs import cells
from studyapp.studies.services import definitions_in_use
from studyapp.studies.text import article_blocks, plain_text
from studyapp.studies.words import mark_words, split_words
from tests.support.participation import fall_silent, for_everyone, participant_at, plan, questionnaire
from tests.support.stored_pages import open_page_study
from tests.support.studies import ads_definition, filler_articles, open_study, staff_member


def cell_number(definition, ads, first_size):
    wanted = {"ads": ads, "font_size": first_size}
    return next(cell.number for cell in cells(definition) if cell.slots[0].levels == wanted)


def test_each_person_gets_their_own_levels_and_questions_and_staff_see_the_same_page(db, client):
    definition = ads_definition(2)
    study = open_study(definition=definition)
    visitor = participant_at(study, "task1:article", cell=cell_number(definition, "with", "large"))
    control = participant_at(study, "task1:article", cell=cell_number(definition, "without", "small"))

    first = visitor.page().text
    visitor.go_to("task1:comprehension").submit(q1=1)
    second = visitor.go_to("task2:article").page().text
    visitor.go_to("task2:comprehension").submit(q1=2)

    assert ("--size: 24px" in first, "--size: 16px" in second) == (True, True)
    assert ['data-aoi="ad"' in page for page in (first, second, control.page().text)] == [True, True, False]
    trials = list(visitor.participant.trials.order_by("code"))
    assert [trial.columns["comprehension"] for trial in trials] == [1, 0]
    assert "failed_check" not in visitor.participant.flags
    client.force_login(staff_member("ann", study, "analyst"))
    assert "--size: 16px" in client.get(reverse("participation:stimulus", args=[trials[1].pk])).text
    details = client.get(reverse("admin:studyapp_participant_change", args=[visitor.pk])).text
    assert all(text in details for text in ("What was late?", ">Right<", ">Wrong<"))


def test_practice_comes_first_is_laid_out_like_the_tasks_and_stores_nothing(db):
    articles = [each.model_dump() for each in ads_definition(3).articles]
    articles[0]["use"] = "practice"
    definition = ads_definition(articles=articles)
    visitor = participant_at(open_study(definition=definition), cell=cell_number(definition, "with", "large"))

    keys = [step.key for step in Route(visitor.participant).steps]
    page = visitor.go_to("practice1:article").page().text
    visitor.go_to("task1:brief")

    assert keys[1:7] == [
        f"{task}:{kind}" for task in ("practice1", "task1") for kind in ("brief", "article", "comprehension")
    ]
    assert all(text in page for text in (articles[0]["title"], 'data-aoi="ad"', "--size: 24px"))
    assert (visitor.participant.answers.count(), PageLoad.objects.count()) == (0, 0)
    assert articles[0]["key"] not in [trial.columns["stimulus_id"] for trial in visitor.participant.trials.all()]


def test_shuffled_items_and_choices_stay_put_differ_between_people_and_are_recorded_as_shown(db):
    drinks = ["Tea", "Rum", "Milk", "Gin"]
    items = [{"key": key, "type": "single", "choices": drinks, "shuffle_choices": True} for key in "abcde"]
    study = open_study(questionnaires=[questionnaire(*items, shuffle_items=True), "interest"])
    seen = []
    for _ in range(2):
        visitor = participant_at(study)
        shown, again = (re.findall(r'name="q-(\w)" value="\d".*?<span>(\w+)', visitor.page().text) for _ in range(2))
        visitor.send(a=3)

        answers = visitor.participant.answers.order_by("position")
        recorded = [(each.item, drinks[int(number) - 1]) for each in answers for number in each.choice_order.split()]
        assert shown == again == recorded
        assert answers.get(item="a").value == "Milk"
        seen.append(shown)
    assert seen[0] != seen[1]
    exported = pd.read_csv(io.StringIO("".join(export_files(study)["answers.csv"]))).tail(5).sort_values("position")
    assert list(exported["choice_order"]) == [each.choice_order for each in answers]


def test_a_search_that_runs_out_of_time_has_no_click_and_is_not_too_fast(db):
    options = for_everyone(time_limit_seconds=5, instructions="Be **quick**.") | {"design": ""}
    options["plan"] = plan(primary_outcome="task_type", min_task_seconds=15)
    visitor = participant_at(open_study(kind="search", **options), "task1:brief")

    assert all(text in visitor.page().text for text in ("<strong>quick", "You have 5 seconds"))
    assert visitor.go_to("task1:search").submit(result="").status_code == 422
    visitor.submit(result="", timed_out="true")

    columns = visitor.participant.trials.get().columns
    assert (columns["timed_out"], "clicked_rank" in columns) == (True, False)
    assert "too_fast" not in visitor.participant.flags


def test_a_stored_page_is_ended_only_by_one_of_its_own_areas(db):
    areas = [{"name": "result", "selector": "p", "ends_task": True}, {"name": "logo", "selector": "b"}]
    visitor = participant_at(open_page_study("<b>Logo</b><p>One<p>Two", areas), "task1:page")

    assert [visitor.submit(area=area).status_code for area in ("logo", "result_x", "result_2")] == [422, 422, 302]
    assert visitor.participant.trials.get().columns["clicked_area"] == "result_2"


def test_a_box_between_paragraphs_follows_its_paragraph_or_the_last_one(db):
    inserts = [
        {"name": name, "place": "between", "after_paragraph": after, "text": "[Go](https://a.example)"}
        for name, after in (("early", 2), ("late", 50))
    ]
    study = open_study(**for_everyone(inserts=inserts), articles=filler_articles(["news"], 1, [""]))

    page = participant_at(study, "task1:article").page().text

    assert re.findall(r'data-aoi="(?:paragraph_)?(\w+)"', page)[2:-1] == ["1", "2", "early", "3", "4", "5", "6", "late"]
    assert "a.example" not in page


def test_starts_drop_outs_and_exclusions_are_counted_by_condition(db, client):
    definition = ads_definition(2)
    study = open_study(definition=definition)
    with_ads, without = cell_number(definition, "with", "large"), cell_number(definition, "without", "small")
    fall_silent(participant_at(study, cell=with_ads), participant_at(study, "task1:comprehension", cell=with_ads))
    quality.decide_exclusion(participant=participant_at(study, "", cell=with_ads).participant, reason="A colleague")
    kept = participant_at(study, "", cell=without).participant
    client.force_login(staff_member("ann", study, "analyst"))

    assert "By condition" in client.get(reverse("participation:monitor", args=[study.slug])).text
    # Started, under way, dropped out, screened out, excluded, usable.
    assert {
        row["level"]: itemgetter(*COUNTS)(row) for row in counts_by_condition(study, definitions_in_use(study))
    } == {
        "without": (1, 0, 0, 0, 0, 1),
        "with": (3, 0, 2, 0, 1, 0),
        "small": (2, 0, 0, 0, 1, 1),
        "large": (3, 0, 1, 0, 1, 1),
    }
    # No cell fixes the column `order`, so it is read from the trials. One of the drop-outs had none.
    by_order = attrition_table(study, {"order": []}).set_index("level")
    assert by_order.loc[["", "1"], ["started", "dropped_out"]].to_numpy().tolist() == [[4, 2], [3, 1]]
    listed = client.get(sessions_url(study) + "&condition=ads:without")
    assert list(listed.context["cl"].result_list) == [kept]
    assert Participant.objects.count() == 4


@pytest.mark.parametrize(
    ("block", "words"),
    [
        ("A <em>fast, red</em>-hot &lt;b&gt;<br>end", ["A", "<em>fast,</em>", "<em>red</em>-hot", "&lt;b&gt;", "end"]),
        ("「船」は、Wi-Fi 付き。", ["「船」", "は、", "Wi-Fi", "付", "き。"]),
    ],
)
def test_a_word_is_what_lies_between_spaces_or_one_ideograph(block, words):
    assert re.findall("<span data-word[^>]*>(.*?)</span>", mark_words(block)) == words


@given(
    st.lists(st.sampled_from(["a", " ", "*", "**", "<br>", "<b>", "</b>", "&", "<", "船", "。", "\N{NO-BREAK SPACE}"]))
)
def test_marking_words_changes_no_text_and_numbers_them_as_the_measures_do(pieces):
    for block in article_blocks("".join(pieces), "markdown"):
        marked = mark_words(block.html)

        assert plain_text(marked) == plain_text(block.html)
        assert [plain_text(each) for each in re.findall("<span[^>]*>(.*?)</span>", marked)] == split_words(
            plain_text(block.html)
        )
