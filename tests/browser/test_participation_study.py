"""The whole study, in Chromium."""

import pytest

from studyapp.capture.selectors import areas_table, cursor_table
from tests.support.participation import take_in_browser
from tests.support.studies import open_study


def test_every_position_of_a_whole_study_is_stored_at_its_page_coordinates(page, site):
    study = open_study(
        plan={"primary_outcome": "interest", "min_task_seconds": 0, "exclude": ["lost_batches", "no_cursor"]}
    )
    sent, boxes = [], []

    def read(page):
        boxes.append(page.locator("[data-aoi=paragraph_2]").bounding_box())
        positions = []
        for scrolled in (0, 200, 400):
            if scrolled:
                page.mouse.wheel(0, 200)
                page.wait_for_function("(y) => scrollY == y", arg=scrolled)
            for step in range(12):
                x, y = 330 + 41 * step + len(sent), 150 + 29 * step + scrolled // 100
                page.mouse.move(x, y)
                positions.append((x, y + scrolled))
        sent.append(positions)

    participant = take_in_browser(page, site, study, on_task=read)

    assert (participant.status, participant.flags, participant.exclusion_reason) == ("completed", {}, "")
    trials = list(participant.trials.order_by("code"))
    assert {trial.columns["condition"] for trial in trials} == {"interesting", "uninteresting"}
    assert participant.answers.count() == 3 + 2 * (20 + 20 + 1 + 9 + 1)
    for trial, positions, box in zip(trials, sent, boxes, strict=True):
        moves = cursor_table([trial]).query("event == 'mousemove'")
        stored = list(zip(moves["x"], moves["y"], strict=True))
        # The browser adds moves of its own, as when the pointer goes to the button.
        assert [position for position in dict.fromkeys(stored) if position in positions] == positions
        areas = areas_table([trial]).set_index("name")
        assert {"title", "body", *(f"paragraph_{number}" for number in range(1, 7))} <= set(areas.index)
        assert areas.loc["paragraph_2", list(box)].to_dict() == pytest.approx(box, abs=0.1)
