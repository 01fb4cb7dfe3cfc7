"""The list of trials, the replay of one, and the heat map of an article."""

from itertools import accumulate
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, Max, Q, QuerySet
from django.db.models.fields.json import KT
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from studyapp.capture.selectors import capture_summaries, cursor_table
from studyapp.dashboards import wording
from studyapp.dashboards.blocks import Block, Note
from studyapp.dashboards.gaze.sources import gaze_maps, replayed_gaze
from studyapp.dashboards.replay import heat
from studyapp.dashboards.replay.stimuli import stimuli_of
from studyapp.dashboards.replay.trace import depth_chart, replay_data, trace_of
from studyapp.dashboards.views.base import chosen_run, show, study_view
from studyapp.models import Study, Trial
from studyapp.trials.tables import analysable_trials, collected_trials

TRIALS_A_PAGE = 50
MAX_STIMULI = 500
MAX_HEAT_TRIALS = 600
MAX_HEAT_SAMPLES = 3_000_000


@study_view
def trials(request: HttpRequest, study: Study) -> HttpResponseBase:
    run, found = chosen_run(request, study), collected_trials(study).select_related("participant")
    if words := request.GET.get("q", "").replace("\0", "").strip():
        found = found.filter(
            Q(code__icontains=words) | Q(participant__code__icontains=words) | Q(columns__stimulus_id=words)
        )
    page = Paginator(found, TRIALS_A_PAGE).get_page(request.GET.get("page"))
    listed = list(page)
    summaries, stimuli = capture_summaries(listed), stimuli_of(listed)
    label = run.label if run else ""
    rows = [
        {
            "trial": trial,
            "stimulus": stimuli[trial.pk].title,
            "label": trial.columns.get(label),
            "capture": summaries[trial.pk],
            "duration": wording.duration(summaries[trial.pk].duration_ms),
        }
        for trial in listed
    ]
    context: dict[str, Any] = {"page": page, "rows": rows, "label": label, "words": words}
    return show(request, study, "Trials", run=run, template="dashboards/replay/trials.html", **context)


@study_view
def trial(request: HttpRequest, study: Study, pk: int) -> HttpResponseBase:
    siblings = collected_trials(study)
    found = get_object_or_404(siblings.select_related("participant"), pk=pk)
    run = chosen_run(request, study)
    trace = trace_of(found, run)
    gaze, gaze_source = replayed_gaze(study, found, trace)
    context: dict[str, Any] = {
        "trial": found,
        "stimulus": stimuli_of([found])[pk],
        "replay": None if trace.positions.empty else replay_data(found, trace, gaze),
        "gaze_source": gaze_source,
        "columns": sorted(found.columns.items()),
        "previous": siblings.filter(code__lt=found.code).last(),
        "next": siblings.filter(code__gt=found.code).first(),
    }
    template = "dashboards/replay/trial.html"
    return show(
        request, study, f"Trial {found.code}", [depth_chart(trace)], run=run, tab="Trials", template=template, **context
    )


@study_view
def heat_maps(request: HttpRequest, study: Study) -> HttpResponseBase:
    shown = analysable_trials(study).annotate(key=KT("columns__stimulus_id")).filter(key__gt="")
    counts = list(
        shown.values("key").annotate(trials=Count("pk"), newest=Max("pk")).order_by("-trials", "key")[:MAX_STIMULI]
    )
    if not counts:
        text = (
            "A heat map brings together the completed trials that showed one page. None is here yet. For imported "
            "trials, name each one's page in a stimulus_id column of the trials table."
        )
        return show(request, study, "Heat maps", [Note("No pages to map", text)])
    titles = stimuli_of(list(shown.filter(pk__in=[row["newest"] for row in counts]).select_related("participant")))
    choices = {row["key"]: f"{titles[row['newest']].title} ({wording.count(row['trials'], 'trial')})" for row in counts}
    if (key := request.GET.get("stimulus", counts[0]["key"])) not in choices:
        raise Http404
    blocks = _heat_blocks(study, shown.filter(key=key))
    return show(request, study, "Heat maps", blocks, template="dashboards/replay/heat.html", choices=choices, key=key)


def _heat_blocks(study: Study, shown: QuerySet[Trial]) -> list[Block | None]:
    from analysis.gestures import page_positions

    newest = list(shown.select_related("participant").order_by("-pk")[:MAX_HEAT_TRIALS])
    stimuli = stimuli_of(newest)
    stimulus = stimuli[newest[0].pk]
    same = [trial for trial in newest if stimuli[trial.pk] == stimulus]
    summaries = capture_summaries(same)
    held = accumulate(summaries[trial.pk].samples for trial in same)
    same = same[: max(1, sum(samples <= MAX_HEAT_SAMPLES for samples in held))]
    attention = heat.gather(same, page_positions(cursor_table(same)))
    if attention is None:
        return [Note("No cursor", "These trials hold no cursor positions.")]
    blocks: list[Block | None] = [
        heat.heat_map("heat", attention, stimulus),
        heat.time_chart("time", attention, stimulus),
        *gaze_maps(study, same, stimulus),
    ]
    if left_out := shown.count() - len(same):
        text = (
            f"These charts use the newest trials, up to {MAX_HEAT_TRIALS} or {MAX_HEAT_SAMPLES:,} samples, that showed "
            f"the page's latest wording. That leaves out {wording.count(left_out, 'trial')}."
        )
        blocks.insert(0, Note("Not every trial is here", text, "warn"))
    return blocks
