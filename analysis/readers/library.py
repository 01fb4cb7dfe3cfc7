"""The public readers: one file in, one tidy table out."""

import os
from typing import Any

import pandas as pd

from analysis.errors import InputError
from analysis.readers.contents import Recording, plain, stack
from analysis.readers.formats import read_file
from analysis.readers.free_text import drop_free_text
from analysis.readers.recordings import as_tables, cursor_table
from analysis.readers.settings import Settings


def read_cursor(path: str | os.PathLike[str], **settings: Any) -> pd.DataFrame:
    """Read a cursor log of any known format, or any table whose columns and units you name.

    Parameters
    ----------
    path
        A CSV, TSV, xlsx or JSON file, gzipped or not, or MouseTracker's ``.mt``.
    **settings
        What the file leaves open, named as the options of ``readtrace import`` are: ``screen`` (width and height in
        pixels), ``columns`` and ``events`` (dictionaries), ``time_unit``, ``position_unit``, ``origin``,
        ``participant`` and ``verbatim``.

    Returns
    -------
    One row for each event: ``trial_id``, ``t_ms``, ``x`` and ``y`` (pixels from the top left) and ``event``.

    Raises
    ------
    InputError
        For a fault, with its file and line. The subclass ``MissingSettings`` lists in ``names`` what must be given.

    Examples
    --------
    >>> from pathlib import Path
    >>> path = Path("log.csv")
    >>> _ = path.write_text("0.5,10,20\\n0.6,15,25\\n")
    >>> units = {"time_unit": "s", "position_unit": "px", "origin": "top-left"}
    >>> cursor = read_cursor(path, columns={"time": 1, "x": 2, "y": 3}, **units)
    >>> cursor["t_ms"].tolist()
    [500.0, 600.0]
    """
    contents = read_file(path, "cursor", Settings(**settings))
    cursor = stack([contents.cursor, cursor_table(contents.recordings)], "cursor")
    if contents.recordings and cursor.empty:
        raise InputError(f"{path} holds gaze, but no cursor positions.")
    return plain(cursor)


def read_trials(path: str | os.PathLike[str], **settings: Any) -> pd.DataFrame:
    """Read a table of trials or of people, or the trials of an experiment program's log.

    Parameters
    ----------
    path
        A table with ``trial_id`` and ``participant_id``, one with a row for each person, or a log of mousetrap,
        jsPsych, MouseTracker or Qualtrics.
    **settings
        As for `read_cursor`. ``columns`` may name the file's own columns for ``trial_id`` and ``participant_id``,
        and ``keep`` lists the columns of free text to read.

    Returns
    -------
    ``trial_id``, ``participant_id`` and the other columns, without recruitment ids, personal details and free text.
    A table of people has no ``trial_id``.

    Examples
    --------
    >>> from pathlib import Path
    >>> path = Path("trials.csv")
    >>> _ = path.write_text("who;item;interest\\nann;1;4,5\\nann;2;2\\n")
    >>> trials = read_trials(path, columns={"participant_id": "who", "trial_id": "item"})
    >>> trials.to_dict("list")
    {'trial_id': ['1', '2'], 'participant_id': ['ann', 'ann'], 'interest': [4.5, 2.0]}
    """
    given = Settings(**settings)
    contents = read_file(path, "trials", given)
    drop_free_text(contents, given.keep)
    return contents.people if len(contents.people) else contents.trials


def read_areas(path: str | os.PathLike[str], **settings: Any) -> pd.DataFrame:
    """Read areas of interest.

    Parameters
    ----------
    path
        A table with the columns below, or AdSERP's ad boundaries.
    **settings
        As for `read_cursor`.

    Returns
    -------
    One row for each area: ``trial_id``, ``name``, ``x``, ``y``, ``width`` and ``height``, and, if the file has them,
    ``kind``, ``index`` (the place in reading order), ``t_ms`` and ``end_ms`` (when the box held) and ``fixed``.

    Examples
    --------
    >>> from pathlib import Path
    >>> path = Path("areas.csv")
    >>> _ = path.write_text("trial_id,name,kind,index,x,y,width,height\\na,lead,paragraph,1,0,80,600,120\\n")
    >>> areas = read_areas(path)
    >>> areas[["name", "kind", "index", "height"]].to_dict("records")
    [{'name': 'lead', 'kind': 'paragraph', 'index': 1, 'height': 120.0}]
    """
    return read_file(path, "areas", Settings(**settings)).areas


def read_recordings(path: str | os.PathLike[str], **settings: Any) -> list[Recording]:
    """Read an eye tracker's export as it was recorded, for `join_gaze`.

    Parameters
    ----------
    path
        An export of Tobii, Gazepoint, EyeLink, SMI, Pupil Labs, WebGazer or BIDS, or a table of gaze samples.
    **settings
        As for `read_cursor`, and ``eye``.

    Returns
    -------
    Each continuous recording, with its ``name``, ``participant``, ``gaze`` samples, the vendor's ``fixations``, the
    ``cursor`` that the tracker logged, and its ``screen``.

    Examples
    --------
    >>> from pathlib import Path
    >>> path = Path("gaze.csv")
    >>> _ = path.write_text("trial_id,t_ms,x,y\\na,0,10,20\\na,4,,\\n")
    >>> (recording,) = read_recordings(path)
    >>> recording.name, recording.gaze["x"].tolist()
    ('a', [10.0, nan])
    """
    return read_file(path, "gaze", Settings(**settings)).recordings


def read_fixations(path: str | os.PathLike[str], **settings: Any) -> pd.DataFrame:
    """Read fixations, detecting them by I-VT where the file has only samples.

    Parameters
    ----------
    path
        A table of fixations, or anything that `read_recordings` takes.
    **settings
        As for `read_recordings`, and ``px_per_degree`` and ``detect``.

    Returns
    -------
    One row for each fixation: ``trial_id``, ``t_ms`` (the onset), ``x``, ``y`` and ``duration_ms``.

    Examples
    --------
    >>> from pathlib import Path
    >>> path = Path("gaze.csv")
    >>> _ = path.write_text("trial_id,t_ms,x,y\\n" + "".join(f"a,{20 * n},300,200\\n" for n in range(10)))
    >>> fixations = read_fixations(path, screen=(1920, 1080))
    >>> fixations[["x", "y", "duration_ms"]].to_dict("records")
    [{'x': 300.0, 'y': 200.0, 'duration_ms': 200.0}]
    """
    contents = read_file(path, "gaze", Settings(**settings))
    detected = [as_tables(contents.recordings, Settings(**settings)).fixations] if contents.recordings else []
    return stack([contents.fixations, *detected], "fixations")
