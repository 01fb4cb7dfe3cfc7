"""Create a live study, open at once, and print its script tag."""

from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from analysis.errors import InputError
from studyapp.live.services import create_site, origins_of
from studyapp.live.tag import script_tag
from studyapp.management.base import ReadtraceCommand
from studyapp.models import Study
from studyapp.studies.naming import check_slug

LOCAL_ADDRESS = "http://127.0.0.1:8000"


class Command(ReadtraceCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="STUDY", help="a short name; an existing live study gains the origins")
        parser.add_argument(
            "--origin",
            dest="origins",
            metavar="URL",
            nargs="+",
            action="extend",
            required=True,
            help="the site's address",
        )
        parser.add_argument("--prompt", action="store_true", help="ask visitors for consent with the built-in prompt")
        parser.add_argument("--poll", type=float, metavar="PERCENT", help="ask this share of visitors about interest")

    def handle(self, *, slug: str, origins: list[str], prompt: bool, poll: float | None, **options: Any) -> None:
        check_slug(slug)
        if poll is not None and not 0 <= poll <= 100:
            raise InputError(f"--poll is a percentage from 0 to 100, not {poll:g}.")
        study = Study.objects.filter(slug=slug, kind=Study.Kind.LIVE).first()
        site = study.site if study else create_site(slug=slug, addresses=origins, prompt=False)
        site.origins = origins_of([*site.origins, *origins])
        site.prompt = site.prompt or prompt
        site.poll_percent = site.poll_percent if poll is None else poll
        site.save(update_fields=["origins", "prompt", "poll_percent"])
        self.say(f"Put this in the <head> of every page on {', '.join(site.origins)}:")
        self.stdout.write(script_tag(site, settings.PUBLIC_URL or LOCAL_ADDRESS))
        if not site.prompt:
            self.say(
                'Nothing is recorded until a page calls readtrace("consent", true). --prompt asks visitors itself.'
            )
        if not settings.PUBLIC_URL:
            self.say(f"READTRACE_URL is not set, so the tag expects Readtrace at {LOCAL_ADDRESS}.")
