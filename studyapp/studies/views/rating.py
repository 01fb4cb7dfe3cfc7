"""Pre-rating: the experimenter's page, and the raters' own."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from analysis.errors import InputError
from studyapp.models import Draft, Rater, Study
from studyapp.studies import drafts, rating
from studyapp.studies.definition import Article
from studyapp.studies.views.base import picked, public_link, reporting, show, study_page

COOKIE = "rater"
COOKIE_SECONDS = 30 * 24 * 3600


class ScoreForm(forms.Form):
    item = {"type": "likert"}  # How the participants' template lays the question out.
    score = forms.TypedChoiceField(
        label=_("How interesting did you find this article?"),
        coerce=int,
        widget=forms.RadioSelect,
        choices=enumerate([_("Not at all"), _("Slightly"), _("Moderately"), _("Very"), _("Extremely")], 1),
        error_messages={"required": _("Choose an answer.")},
    )


@study_page(kinds=[Study.Kind.READING])
def results(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        with reporting(request):
            if "apply" in request.POST:
                count = rating.apply_proposal(study=study)
                messages.success(request, f"The draft now uses the {count} proposed articles.")
            elif "discard" in request.POST:
                study.raters.filter(pk__in=picked(request, "discard")).delete()
            else:
                Draft.objects.filter(study=study).update(rating_open="open" in request.POST)
        return redirect("studies:rating", study.slug)
    pool = rating.proposal(study)
    return show(
        request,
        "rating",
        study,
        "Pre-rating",
        link=public_link(request, reverse("studies:rate", args=[study.draft.rating_token])),
        pool=pool,
        raters=study.raters.exclude(scores={}).order_by("pk"),
        alpha=rating.ordinal_alpha(each.scores for each in pool),
        unrated=sum(not each.scores for each in pool),
    )


@never_cache
def rate(request: HttpRequest, token: str) -> HttpResponse:
    """Anyone who has the link may rate while it is open. A cookie keeps their place."""
    draft = get_object_or_404(Draft, rating_token=token)
    rater = draft.study.raters.filter(token=request.COOKIES.get(COOKIE, "").replace("\0", "")).first()
    context = {
        "definition": draft,
        "total": draft.study.articles.count(),
        "rater": rater,
        "closed": not draft.rating_open,
    }
    if draft.rating_open and "start" in request.POST and (rater is None or not rating.unrated(rater)):
        try:
            return _start(request, rating.new_rater(study=draft.study))
        except InputError:
            context["closed"] = True
    elif draft.rating_open and rater:
        form = ScoreForm(request.POST if "article" in request.POST else None)
        if form.is_valid():
            for article in draft.study.articles.filter(pk__in=picked(request, "article")[:1]):
                rating.record_score(rater=rater, article=article, score=form.cleaned_data["score"])
            return redirect(request.path)
        if left := rating.unrated(rater):
            row = draft.study.articles.get(pk=left[0])
            article_context = {"article": Article(**drafts.fields_of(row, Article)), "article_id": row.pk}
            context |= article_context | {"form": form, "left": len(left)}
    with translation.override(draft.language):
        return render(request, "studies/rate.html", context)


def _start(request: HttpRequest, rater: Rater) -> HttpResponse:
    response = redirect(request.path)
    response.set_cookie(
        COOKIE,
        rater.token,
        COOKIE_SECONDS,
        path=request.path,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )
    return response
