"""The dashboard's tabs, in the order of the analyst's questions, and the pages under each."""

from collections.abc import Callable
from dataclasses import dataclass

from django.urls import reverse

from studyapp.analyses.registry import ANALYSES, analysis_of
from studyapp.models import Study
from studyapp.trials.measures.variables import has_reaches

TABS = ("Overview", "Conditions", "Reading", "Gestures", "Prediction", "Gaze", "Replication", "Runs and data")


@dataclass(frozen=True)
class Entry:
    """A page under a tab. Its address takes the study's slug, then `arguments`. No two have the same title."""

    tab: str
    title: str
    url_name: str
    arguments: tuple[str, ...] = ()
    applies: Callable[[Study], bool] = lambda study: True

    def address(self, study: Study) -> str:
        return reverse(self.url_name, args=[study.slug, *self.arguments])


ENTRIES = [
    Entry("Overview", "Overview", "dashboards:study"),
    *(
        Entry(page.tab, page.title, "dashboards:page", (page.slug,), analysis.applies)
        for analysis in ANALYSES
        for page in analysis.pages
    ),
    Entry("Reading", "Areas", "dashboards:areas"),
    Entry("Reading", "Paragraphs and words", "dashboards:paragraphs"),
    Entry("Reading", "Scroll depth", "dashboards:scroll_depth"),
    Entry("Reading", "Heat maps", "dashboards:heat_maps"),
    Entry("Reading", "Mean paths", "dashboards:mean_paths", applies=has_reaches),
    Entry("Reading", "Trials", "dashboards:trials"),
    Entry("Runs and data", "Runs", "dashboards:runs"),
    Entry("Runs and data", "Downloads", "dashboards:downloads"),
]


# A live site's report reads totals. The Reading pages above read every trial, and it may have millions.
LIVE_ENTRIES = [
    Entry("Overview", "Engagement", "live:report"),
    Entry("Conditions", "Variants", "live:variants"),
    Entry("Reading", "Pages", "live:page"),
    Entry("Reading", "Trials", "dashboards:trials"),
    Entry("Prediction", "Interest", "live:interest"),
    *(Entry(page.tab, page.title, "dashboards:page", (page.slug,)) for page in analysis_of("gestures").pages),
    *(entry for entry in ENTRIES if entry.tab == "Runs and data"),
]


@dataclass(frozen=True)
class TabLink:
    title: str
    address: str
    current: bool


def navigation(study: Study, current: str) -> tuple[list[TabLink], list[TabLink]]:
    """Return the links to the study's tabs, and to the pages of the tab that holds the page titled `current`."""
    entries = LIVE_ENTRIES if study.kind == Study.Kind.LIVE else ENTRIES
    applies = {test: test(study) for test in {entry.applies for entry in entries}}
    tabs, pages = [], []
    for tab in TABS:
        own = [entry for entry in entries if entry.tab == tab and (applies[entry.applies] or entry.title == current)]
        is_open = any(entry.title == current for entry in own)
        if own:
            tabs.append(TabLink(tab, own[0].address(study), is_open))
        if is_open and len(own) > 1:
            pages = [TabLink(entry.title, entry.address(study), entry.title == current) for entry in own]
    return tabs, pages
