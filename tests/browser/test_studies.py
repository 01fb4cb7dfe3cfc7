"""An experimenter builds and opens a study through the admin alone."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.contrib.auth.models import User
from playwright.sync_api import expect

from studyapp.models import Study
from studyapp.studies.definition import definition_of
from tests.support.studies import SENTENCE, draft_study, image_file, page_url


@pytest.fixture
def signed_in(site, page):
    user = User.objects.create_user("ada", "ada@lab.example", "a long pass phrase", is_staff=True)
    page.goto(site.url)
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill("a long pass phrase")
    press(page, "Log in")
    page.get_by_role("heading", name="Your studies").wait_for()
    return user


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()
    page.wait_for_load_state()


def assert_accessible(page):
    page.wait_for_load_state()
    violations = Axe().run(page).response["violations"]
    assert [each["id"] for each in violations if each["impact"] in ("serious", "critical")] == []


def add_articles(page):
    follow(page, "Articles")
    follow(page, "Add an article")
    page.get_by_label("Title").fill("The ferry is late")
    page.get_by_label("Text", exact=True).fill("\n".join([SENTENCE * 10] * 3))
    expect(page.get_by_text("330 words")).to_be_visible()
    page.locator("summary", has_text="Image").click()
    image = {"name": "ferry.png", "mimeType": "image/png", "buffer": image_file().read()}
    page.get_by_label("Image", exact=True).set_input_files(image)
    press(page, "Save")
    expect(page.get_by_text("Add a second article")).to_be_visible()
    follow(page, "Upload many")
    table = {"name": "more.csv", "mimeType": "text/csv", "buffer": b"title;text\nThe bus is early;Just a few words."}
    page.get_by_label("File").set_input_files(table)
    press(page, "Add the articles")
    expect(page.get_by_role("row", name="The bus is early")).to_contain_text("Short")


def add_questionnaire(page):
    follow(page, "Questionnaires")
    follow(page, "Write a questionnaire")
    page.get_by_label("Title").fill("Your habits")
    page.get_by_label("At the end").check()
    rows = page.locator("[data-rows] > :visible")
    rows.last.get_by_label("Question", exact=True).fill("I read the news daily")
    for question in ("A mistake", "Where do you read?"):
        press(page, "Add a question")
        rows.last.get_by_label("Question", exact=True).fill(question)
    rows.last.get_by_label("Type").select_option("Single choice")
    expect(rows.last.get_by_label("Subscale")).to_be_hidden()
    press(rows.nth(1), "Remove this question")
    press(rows.last, "Move up")
    press(page, "Save")

    expect(rows.first).to_contain_text("needs at least two choices")
    expect(rows).to_have_count(2)
    assert_accessible(page)
    rows.first.get_by_label("Choices").fill("At home\nOn the way")
    press(page, "Save")
    expect(page.get_by_role("link", name="Your habits")).to_be_visible()


def test_a_new_user_builds_previews_and_opens_a_study_of_their_own_articles(page, browser, signed_in):
    errors = []
    page.on("pageerror", errors.append)
    follow(page, "New study")
    page.get_by_label("Title").fill("Ferry news")
    second_of_a_double_click = (
        "button => button.dispatchEvent(new MouseEvent('click', {detail: 2, bubbles: true, cancelable: true}))"
    )
    assert page.get_by_role("button", name="Create the study").evaluate(second_of_a_double_click) is False
    press(page, "Create the study")
    expect(page.get_by_role("button", name="Publish and open")).to_have_count(0)

    add_articles(page)
    add_questionnaire(page)

    follow(page, "Design")
    with page.expect_popup() as preview:
        page.get_by_role("link", name="Preview cell 2").click()
    expect(preview.value.get_by_text("Nothing here counts as data")).to_be_visible()
    follow(page, "Overview")
    press(page, "Publish and open")
    link = page.get_by_label("Link for participants").input_value()
    assert_accessible(page)

    with browser.new_context() as stranger:
        participant = stranger.new_page()
        participant.goto(link)
        expect(participant.locator("body")).to_contain_text(re.compile("What we record.*ada@lab.example", re.DOTALL))
    definition = definition_of(Study.objects.get(status="open").versions.get())
    assert [(len(each.blocks), bool(each.image)) for each in definition.articles] == [(3, True), (1, False)]
    assert [item.text for item in definition.questionnaires[-1].items] == [
        "Where do you read?",
        "I read the news daily",
    ]
    assert errors == []


def test_the_raters_page_is_accessible_and_the_admin_fits_a_phone(site, page, signed_in):
    study = draft_study(owner=signed_in)
    page.set_viewport_size({"width": 375, "height": 700})
    for name in ("overview", "articles", "questionnaires", "design", "rating"):
        page.goto(site.url + page_url(name, study))
        assert page.locator("html").evaluate("html => html.scrollWidth") <= 375, name

    press(page, "Open a link for raters")
    page.goto(page.get_by_label("Link for raters").input_value())
    press(page, "Start")
    page.get_by_label("Extremely").check()
    assert_accessible(page)
    press(page, "Next")

    expect(page.get_by_text("5 of 6 left")).to_be_visible()
    assert list(study.raters.get().scores.values()) == [5]
