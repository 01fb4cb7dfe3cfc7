"""Experiment programs that write one row a trial, with its whole trace inside cells."""

import numpy as np
import pandas as pd

from analysis.readers.contents import Contents, Settings, to_pixels
from analysis.readers.table import Table

MOUSETRAP = ("timestamps*", "xpos*", "ypos*")


def read_mousetrap(table: Table, settings: Settings) -> Contents:
    """Read mousetrap's log: milliseconds, and pixels from the centre of the screen with y downwards."""
    counts, (t_ms, x, y) = _lists(table, MOUSETRAP)
    people = table.ids("subject_nr")
    order = table.ids("count_trial")
    ids = people + "-" + order
    trials = pd.DataFrame(
        {"trial_id": ids, "participant_id": people, "order": table.values("count_trial")}
        | table.other_values((*MOUSETRAP, "subject_nr"))
    )
    if settings.screen:
        x, y = to_pixels(x, y, "px", "centre", settings.screen)
    t_ms = t_ms - np.repeat(t_ms[np.cumsum(counts) - counts], counts)
    cursor = pd.DataFrame({"trial_id": ids.repeat(counts).array, "t_ms": t_ms, "x": x, "y": y, "event": "mousemove"})
    return Contents("mousetrap", cursor=cursor, trials=trials)


def _lists(table: Table, columns: tuple[str, ...]) -> tuple[np.ndarray, list[np.ndarray]]:
    lists = [[np.array(cell.strip("[]").split(","), dtype=float) for cell in table.text(name)] for name in columns]
    return np.array([len(row) for row in lists[0]]), [np.concatenate(rows) for rows in lists]
