"""Pre-rating: raters score a pool of articles, and the extremes of each genre are proposed for the study."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean

from django.db import transaction

from analysis.errors import InputError
from studyapp.models import Article, Rater, Study
from studyapp.models.drafts import Condition
from studyapp.studies.editing import editing

EACH_END = 3
MAX_RATERS = 2_000


@dataclass
class Rated:
    article: Article
    scores: list[int]
    proposed: str = ""  # A condition, or nothing for an article to leave out.
    tied: bool = False  # Whether an article with the same mean was proposed otherwise.

    @property
    def mean(self) -> float | None:
        return fmean(self.scores) if self.scores else None


def new_rater(*, study: Study) -> Rater:
    if study.raters.count() >= MAX_RATERS:
        raise InputError(f"A study takes {MAX_RATERS:,} raters at most.")
    return study.raters.create()


def unrated(rater: Rater) -> list[int]:
    """Return the ids of the articles left to rate, in a random order of this rater's own."""
    left = [pk for pk in rater.study.articles.values_list("pk", flat=True) if str(pk) not in rater.scores]
    return sorted(left, key=lambda pk: hashlib.sha256(f"{rater.token}:{pk}".encode()).digest())


@transaction.atomic
def record_score(*, rater: Rater, article: Article, score: int) -> None:
    """Store a score. The first one for an article stands, so Back and a double click change nothing."""
    for locked in Rater.objects.select_for_update().filter(pk=rater.pk):
        locked.scores.setdefault(str(article.pk), score)
        locked.save(update_fields=["scores"])


def proposal(study: Study) -> list[Rated]:
    """Return the pool by genre and falling mean, with up to three articles proposed at each end of each genre."""
    sheets = list(study.raters.values_list("scores", flat=True))
    pool = [
        Rated(article, [sheet[str(article.pk)] for sheet in sheets if str(article.pk) in sheet])
        for article in study.articles.defer("body")
    ]
    pool.sort(key=lambda each: (each.article.genre, -(each.mean or 0)))
    for _, group in groupby((each for each in pool if each.scores), key=lambda each: each.article.genre):
        ranked = list(group)
        for place in range(min(EACH_END, len(ranked) // 2)):
            ranked[place].proposed = Condition.INTERESTING
            ranked[-1 - place].proposed = Condition.UNINTERESTING
        for each in ranked:
            each.tied = any(other.mean == each.mean and other.proposed != each.proposed for other in ranked)
    return pool


def apply_proposal(*, study: Study) -> int:
    """Use the proposed articles, labelled as rated, and leave the others out. Return how many are used."""
    with editing(study):
        pool = proposal(study)
        if not pool or not all(each.scores for each in pool):
            raise InputError("Every article needs at least one rating first.")
        if not any(each.proposed for each in pool):
            raise InputError("No genre has two articles to compare.")
        for each in pool:
            each.article.condition, each.article.included = each.proposed, bool(each.proposed)
        Article.objects.bulk_update([each.article for each in pool], ["condition", "included"])
    return sum(each.article.included for each in pool)


def ordinal_alpha(units: Iterable[Sequence[int]]) -> float | None:
    """Return Krippendorff's α for ordinal scores, given each unit's scores; None where it is undefined."""
    pairable = [Counter(scores) for scores in units if len(scores) > 1]
    totals = sum(pairable, Counter())
    if len(totals) < 2:
        return None
    # The ordinal distance between two scores is the squared difference of their mid-ranks.
    rank = {score: sum(n for other, n in totals.items() if other < score) + totals[score] / 2 for score in totals}

    def disagreement(counts: Counter[int]) -> float:
        pairs = sum(counts[a] * counts[b] * (rank[a] - rank[b]) ** 2 for a in counts for b in counts)
        return pairs / (counts.total() - 1)

    return 1 - sum(map(disagreement, pairable)) / disagreement(totals)
