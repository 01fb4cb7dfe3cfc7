"""Analyse a study on the workers, and wait for the result."""

import json
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from typing import Any

from studyapp.analyses import services
from studyapp.analyses.registry import DEFAULT_KIND, all_settings, analysis_of, plain_kinds
from studyapp.analyses.settings import Setting
from studyapp.management.base import ReadtraceCommand, find_study
from studyapp.management.waiting import wait_for_run
from studyapp.runs.selectors import result_json


def _condition(text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"expected COLUMN=VALUE, not {text!r}")
    return column, value


def _flag_arguments(setting: Setting) -> dict[str, Any]:
    if setting.type is bool:
        return {"action": BooleanOptionalAction}
    if setting.type is list:
        return {"nargs": "+", "action": "extend", "metavar": "NAME"}
    return {
        "type": setting.type,
        "metavar": "|".join(setting.fixed_choices) or ("NAME" if setting.type is str else "N"),
    }


class Command(ReadtraceCommand):
    help = __doc__

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--kind", choices=plain_kinds(), default=DEFAULT_KIND, help="default: %(default)s")
        parser.add_argument(
            "--where",
            type=_condition,
            action="append",
            default=[],
            metavar="COLUMN=VALUE",
            help="keep only such trials; repeat it for more values or columns",
        )
        parser.add_argument("--json", action="store_true", help="print the result as JSON")
        for setting, kinds in all_settings():
            parser.add_argument(
                f"--{(setting.option.flag or setting.name).replace('_', '-')}",
                dest=setting.name,
                default=SUPPRESS,
                help=f"({', '.join(kinds)}) {setting.help}".replace("%", "%%"),
                **_flag_arguments(setting),
            )

    def handle(self, *, study: str, kind: str, where: list[tuple[str, str]], **options: Any) -> None:
        run = services.start_run(
            study=find_study(study),
            kind=kind,
            where={column: [value for name, value in where if name == column] for column, _ in where},
            **{setting.name: options[setting.name] for setting, _ in all_settings() if setting.name in options},
        )
        try:
            wait_for_run(run)
        except KeyboardInterrupt:
            services.cancel_run(run=run)
            self.say("Cancelled. The same command will go on from the work already done.")
            raise
        result = result_json(run)
        if options["json"]:
            self.stdout.write(json.dumps(result, indent=2))
            return
        marks = ("primary" if run.is_primary else "exploratory") + (", simulated data" if result["simulated"] else "")
        lines = list(analysis_of(kind).lines(result)) or [analysis_of(kind).verdict(result)]
        self.stdout.write("\n".join([f"Run {run.pk} of {study} ({marks})", *lines]))
