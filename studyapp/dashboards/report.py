"""One page of a study's results that needs no server and no network."""

import hashlib
from base64 import b64encode
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeVar

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils import timezone

from analysis.errors import InputError
from studyapp.analyses.registry import ANALYSES
from studyapp.dashboards.blocks import Block, Exhibit, Switch
from studyapp.dashboards.history import run_table, tally
from studyapp.dashboards.methods import methods_of
from studyapp.dashboards.navigation import TABS
from studyapp.dashboards.overview import overview_blocks, reported_runs
from studyapp.dashboards.reading.report import reading_blocks
from studyapp.dashboards.spreadsheets import file_stem
from studyapp.models import Run, Study
from studyapp.runs.selectors import results_of
from studyapp.runs.staleness import Staleness

B = TypeVar("B", bound=Block)
_SCRIPTS = ("plotly/plotly.min.js", "dashboards/charts.js")
_STYLES = ("css/tokens.css", "dashboards/blocks.css", "dashboards/report.css")


def report_html(study: Study, chosen: Run | None = None) -> str:
    """Return the report of the study's primary or latest results, or of the chosen run."""
    runs = reported_runs(study, chosen)
    if not runs:
        raise InputError(f"{study.slug} has no finished run to report. `readtrace analyze {study.slug}` makes one.")
    lead = runs[0]
    by_kind = {run.kind: run for run in runs}
    tabbed = []
    for analysis in ANALYSES:
        if run := by_kind.get(analysis.kind):
            results = results_of(run, *{name for page in analysis.pages for name in page.tables})
            tabbed += [(page.tab, page.title, run, page.blocks_of(results)) for page in analysis.pages]
    if (compared := by_kind.get("compare")) and (reading := reading_blocks(compared)):
        tabbed.append(("Reading", "Reading", compared, reading))
    tabbed.sort(key=lambda section: TABS.index(section[0]))
    sections = [("Overview", lead, overview_blocks(lead)), *(section[1:] for section in tabbed)]
    staleness = Staleness()
    sections.append(("Runs", runs[0], [run_table(study, staleness)]))
    uses = Counter[str]()
    context = {
        "offline": True,
        "study": study,
        "runs": runs,
        "written": timezone.now(),
        "tally": tally(study),
        "staleness": staleness,
        "sections": [
            (title, run, file_stem(study, run), [_with_own_key(block, uses) for block in blocks])
            for title, run, blocks in sections
        ],
        "methods": methods_of(study, runs, staleness),
        "styles": "".join(map(_static, _STYLES)),
        "scripts": list(map(_static, _SCRIPTS)),
        "hashes": list(map(_hash, _SCRIPTS)),
    }
    return render_to_string("dashboards/report.html", context)


def _with_own_key(block: B, uses: Counter[str]) -> B:
    """Number an exhibit's later appearances: its key is its element's id, and two pages may show the same exhibit."""
    if isinstance(block, Switch):
        return replace(block, views={name: _with_own_key(view, uses) for name, view in block.views.items()})
    if isinstance(block, Exhibit):
        uses[block.key] += 1
        if uses[block.key] > 1:
            return replace(block, key=f"{block.key}-copy{uses[block.key]}")
    return block


@cache
def _hash(name: str) -> str:
    return b64encode(hashlib.sha256(_static(name).encode()).digest()).decode()


@cache
def _static(name: str) -> str:
    return Path(str(finders.find(name))).read_text("utf-8")
