"""The pages of measured and predicted gaze in Chromium."""

from playwright.sync_api import expect

from tests.support.dashboards import assert_charts_drawn, sign_in, watch
from tests.support.gaze import lab_and_online
from tests.support.runs import finish


def test_a_labs_model_is_read_on_a_phone_and_applied_to_a_study_without_an_eye_tracker(site, context, page, admin_user):
    _, online = lab_and_online()
    sign_in(context, site, admin_user)
    faults = watch(page, site)
    page.set_viewport_size({"width": 375, "height": 700})

    page.goto(f"{site.url}/dashboard/lab/gaze/")
    assert_charts_drawn(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 375

    page.goto(f"{site.url}/dashboard/online/predicted-gaze/")
    page.get_by_label("A model from one of your studies").select_option(index=1)
    page.get_by_role("button", name="Predict the gaze").click()
    page.wait_for_url("**/runs/*/")
    finish(online.runs.get())
    expect(page.get_by_role("heading", name="Predicted, not measured")).to_be_visible(timeout=60_000)
    assert_charts_drawn(page)

    page.goto(f"{site.url}/dashboard/online/trials/{online.trials.first().pk}/")
    expect(page.locator("canvas[data-cursor]")).to_be_visible()
    expect(page.get_by_text("the ellipse is its 80% region")).to_be_visible()
    assert faults == []
