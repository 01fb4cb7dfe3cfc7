"""Creating, publishing and opening studies."""

from collections.abc import Collection, Iterable
from typing import Any

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, QuerySet

from analysis.errors import InputError
from studyapp.models import Asset, Draft, Membership, Study, StudyVersion
from studyapp.studies import checks, drafts, presets
from studyapp.studies.assets import store_assets
from studyapp.studies.definition import AnalysisPlan, Definition, definition_of
from studyapp.studies.naming import free_slug, refuse_retired
from studyapp.studies.recruitment import recruitment_problem
from studyapp.studies.revisions import Revision, apply_revisions, revisions
from studyapp.studies.stimuli import KINDS


@transaction.atomic
def create_study(
    *,
    definition: Definition,
    slug: str,
    title: str = "",
    owner: User | None = None,
    assets: Iterable[Asset] = (),
    **settings: Any,
) -> Study:
    """Make a draft study from a definition and its assets. `settings` are other fields of Study.

    An empty slug is made from the participants' title, since they see it in the link.
    """
    slug = slug or free_slug(definition.title)
    if not settings.get("simulated"):
        refuse_retired(slug)
    try:
        study = Study.objects.create(slug=slug, title=title or definition.title[:200], kind=definition.kind, **settings)
    except IntegrityError:
        raise InputError(f"There is already a study with the short name “{slug}”.") from None
    if owner:
        study.memberships.create(user=owner, role=Membership.Role.EXPERIMENTER)
    store_assets(study=study, assets=list(assets))
    Draft.objects.create(study=study, definition=definition.model_dump(mode="json"))
    return study


def create_from_preset(
    preset: str, slug: str, *, title: str = "", owner: User | None = None, contact: str = "", **settings: Any
) -> Study:
    """Make a draft study from one of `presets.PRESETS`. It can be published once it has a contact."""
    definition, assets = presets.load_preset(preset)
    definition = definition.model_copy(update={"contact": contact})
    return create_study(definition=definition, slug=slug, title=title, owner=owner, assets=assets, **settings)


@transaction.atomic
def copy_study(*, source: Study, slug: str, title: str, owner: User) -> Study:
    """Copy a study's draft and pool of articles. Its data, members, ratings and recruitment stay behind."""
    settings = {name: getattr(source, name) for name in ("quota", "idle_minutes", "lab_mode")}
    drafts.lock_draft(source)  # Or an edit could take away an image between reading the draft and copying it.
    definition = drafts.whole_draft(source)
    return create_study(
        definition=definition, slug=slug, title=title, owner=owner, assets=source.assets.all(), **settings
    )


def current_version(study: Study) -> StudyVersion | None:
    """Return the version that a new participant gets."""
    return study.versions.defer("definition").order_by("-number").first()


def versions_taken(study: Study) -> QuerySet[StudyVersion]:
    """Return the versions that have participants, oldest first."""
    taken = study.participants.filter(is_preview=False).values("version")
    return study.versions.defer("definition").filter(pk__in=taken).order_by("number")


def definitions_in_use(study: Study) -> dict[int, Definition]:
    """Return the definitions of the versions that have participants, by primary key, and last the current one's."""
    taken = Exists(study.participants.filter(is_preview=False, version=OuterRef("pk")))
    versions = list(study.versions.defer("definition").annotate(taken=taken).order_by("number"))
    return {version.pk: definition_of(version) for version in versions if version.taken or version == versions[-1]}


def study_plan(study: Study) -> AnalysisPlan | None:
    """Return the plan that the study published, if it has.

    It is the first version's that had a participant, since what is chosen after seeing data is not primary.
    """
    version = versions_taken(study).first() or current_version(study)
    return definition_of(version).plan if version else None


def primary_outcome(study: Study) -> str:
    plan = study_plan(study)
    return plan.primary_outcome if plan else ""


def named_outcome(study: Study, kind: str) -> str:
    """Return the primary outcome if the study named it for this kind of analysis, and otherwise ""."""
    plan = study_plan(study)
    return plan.primary_outcome if plan and plan.primary_analysis == kind else ""


def preview_definition(study: Study) -> Definition:
    """Return the draft's definition, or say why it cannot be taken yet."""
    if study.kind not in KINDS:
        raise InputError("Its data is recorded elsewhere, so it has no pages.")
    definition = drafts.draft_definition(study)
    _refuse(checks.running_problems(definition))
    return definition


def pending_revisions(study: Study, draft: Definition) -> list[Revision]:
    """Return what the draft measures or shows otherwise than it did for the people who have taken part."""
    taken = [definition_of(version) for version in versions_taken(study)]
    current = current_version(study)
    return revisions(draft, [*taken, definition_of(current)]) if taken and current else []


@transaction.atomic
def publish(study: Study, *, typos: Collection[str] = ()) -> StudyVersion:
    """Check the draft and freeze it. An unchanged draft gives the current version again.

    Each of the pending revisions gets a new name, but for those whose id is in `typos`.
    """
    # Two clicks queue here, so the second sees the version that the first made.
    drafts.lock_draft(study)
    definition = drafts.draft_definition(study)
    _refuse(checks.problems(definition))
    current = current_version(study)
    if current and definition_of(current) == definition:
        return current
    number = current.number + 1 if current else 1
    if found := pending_revisions(study, definition):
        with drafts.editing(study) as draft:
            apply_revisions(draft, found, typos=typos, number=number)
        definition = drafts.draft_definition(study)
        _refuse(checks.problems(definition))
    return study.versions.create(number=number, definition=definition.model_dump(mode="json"))


def set_status(*, study: Study, status: str) -> None:
    """Open, pause or close a published study."""
    if status not in (Study.Status.OPEN, Study.Status.PAUSED, Study.Status.CLOSED):
        raise InputError("A study can be opened, paused or closed.")
    if current_version(study) is None:
        raise InputError("Publish the study first.")
    if status == Study.Status.OPEN:
        if study.simulated:
            raise InputError("This study holds simulated data. Copy it to run it with real people.")
        if problem := recruitment_problem(study):
            raise InputError(problem)
    study.status = status
    study.save(update_fields=["status"])


def _refuse(findings: list[checks.Finding]) -> None:
    if findings:
        raise InputError(" ".join(finding.message for finding in findings))
