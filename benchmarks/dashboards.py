"""Every dashboard page of a simulated study of 10,000 trials: its time, queries and size."""

import statistics
import time

from benchmarks.common import report
from benchmarks.scratch import scratch_installation

PARTICIPANTS = 5000
REPEATS = 5
MOST_BYTES = 2_000_000
MOST_MS = 500


def measure(slug: str) -> None:
    """Request each page of an analysed study, once to warm up and then several times."""
    from django.contrib.auth.models import User
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from studyapp.dashboards.gestures.analysis import GESTURES

    client = Client(HTTP_HOST="localhost")
    client.force_login(User.objects.get_or_create(username="benchmark", is_staff=True, is_superuser=True)[0])
    others = ["consensus/configurations/", "runs/", "runs/new/", "downloads/", "report.html"]
    for name in [*(f"{page.slug}/" for page in GESTURES.pages), *others]:
        walls, cpus = [], []
        for _ in range(1 + REPEATS):
            wall, cpu = time.perf_counter(), time.process_time()
            with CaptureQueriesContext(connection) as queries:
                response = client.get(f"/dashboard/{slug}/{name}")
            walls.append(1000 * (time.perf_counter() - wall))
            cpus.append(1000 * (time.process_time() - cpu))
        assert response.status_code == 200, name
        ms, size = statistics.median(walls[1:]), len(response.content)
        what = f"{name} ({len(queries)} queries, {statistics.median(cpus[1:]):.0f} ms of CPU)"
        target = () if name == "report.html" else (f"{MOST_MS} ms, 2 MB", ms < MOST_MS and size < MOST_BYTES)
        report(what, f"{ms:.0f} ms, {size / 1e6:.2f} MB", *target)


def main() -> None:
    with scratch_installation():
        from django.core.management import call_command

        call_command("simulate", "large", participants=PARTICIPANTS)
        call_command("analyze", "large", grid="quick")
        measure("large")


if __name__ == "__main__":
    main()
