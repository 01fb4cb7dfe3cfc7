"""Write a gettext file of the participants' interface into the data folder, to translate for all studies."""

import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.core.management.commands import makemessages

import studyapp


class Command(makemessages.Command):
    help = __doc__

    def handle(self, *args: Any, **options: Any) -> None:
        folder = Path(settings.LOCALE_PATHS[0])
        folder.mkdir(exist_ok=True)
        # Django reads the current folder and writes beside each template, and an installation may be read-only.
        with TemporaryDirectory() as copy, chdir(copy):
            for name in ("participation", "studies"):
                shutil.copytree(Path(studyapp.__file__).with_name(name), f"studyapp/{name}")
            shutil.copytree(settings.TEMPLATES[0]["DIRS"][0], "templates")  # type: ignore[index]
            super().handle(*args, **options)
        self.stdout.write(f"Translate the django.po under {folder}, then run compilemessages.")
