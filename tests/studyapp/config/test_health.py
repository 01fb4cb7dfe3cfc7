from tests.support.installation import status


def test_health_check_fails_while_no_worker_runs(site, page):
    assert status(f"{site.url}/healthz") == 503
    page.goto(site.url)
    assert "login" in page.url
