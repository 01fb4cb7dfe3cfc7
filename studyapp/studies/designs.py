"""Counterbalancing: a design's cells, and the tasks that a cell gives to one person."""

import random
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from studyapp.models.drafts import Condition, Design, Shuffle, TaskType
from studyapp.studies.definition import Article, Definition, SearchTask

_ORDERS = (Condition.values, Condition.values[::-1])


@dataclass(frozen=True)
class Slot:
    """What a cell fixes about one task: genre and condition for reading, the task and its ranking for search."""

    genre: str = ""
    condition: str = ""
    search_task: str = ""
    shuffled: bool = False

    def __str__(self) -> str:
        parts = [self.genre, self.condition, self.search_task, "shuffled" if self.shuffled else ""]
        return ", ".join(filter(None, parts)) or "any article"


@dataclass(frozen=True)
class Cell:
    number: int  # From 1.
    slots: tuple[Slot, ...]

    @property
    def label(self) -> str:
        """What the cell fixes, in under 200 characters. It is the same in every version that has this cell."""
        words = " → ".join(map(str, self.slots))
        return words if len(words) < 200 else f"{words[:180]}… {zlib.crc32(words.encode()):08x}"


@dataclass(frozen=True)
class Task:
    """One task of one person."""

    stimulus_id: str
    columns: dict[str, str | int]  # Its factors, for the trials table.
    result_order: list[int] = field(default_factory=list)  # Indices into a search task's results, top first.


def williams_square(size: int) -> list[list[int]]:
    """Return orders of range(size) that put each number equally often in each position and after each other number.

    This is Williams's (1949) construction: one square for an even size, and its mirror image too for an odd one.
    """
    first = [(step + 1) // 2 if step % 2 else -(step // 2) for step in range(size)]
    rows = [[(number + shift) % size for number in first] for shift in range(size)]
    return rows + [row[::-1] for row in rows] if size % 2 and size > 1 else rows


def cells(definition: Definition) -> list[Cell]:
    """Return the cells of a definition that has stimuli. Equal numbers of people in each balance the study."""
    if definition.kind == "search":
        rows = _search_rows(definition)
    elif definition.design == Design.ASSIGNED:
        treatments = list(article_pools(definition))
        rows = [[treatments[index] for index in row] for row in _orders(len(treatments), definition.task_count)]
    else:
        genres = definition.genres if definition.design == Design.RANKED_WITHIN_GENRE else [""]
        size = len(genres)
        pairs = [(genres[at], genres[(at + step) % size]) for step in range(1, max(size, 2)) for at in range(size)]
        rows = [list(map(Slot, pair, order)) for pair in pairs for order in _ORDERS]
    return [Cell(number, tuple(row)) for number, row in enumerate(rows, 1)]


def article_pools(definition: Definition) -> dict[Slot, list[Article]]:
    """Group the articles by genre and pre-rated interest, so that neighbouring groups differ in both where they can."""
    genres = definition.genres
    pools: dict[Slot, list[Article]] = {}
    for article in definition.articles:
        pools.setdefault(Slot(article.genre, article.condition), []).append(article)

    def place(slot: Slot) -> tuple[int, bool]:
        dull = slot.condition == Condition.UNINTERESTING
        return (genres.index(slot.genre) + dull * (len(genres) // 2)) % len(genres), dull

    return {slot: pools[slot] for slot in sorted(pools, key=place)}


def _orders(size: int, length: int) -> list[list[int]]:
    """Return a Williams square's rows, cut short or repeated to the length."""
    rows = williams_square(size)
    if 1 < length < size and size % 2 == 0:
        # Cut short, one square would have A before B but never B before A.
        rows += [[-number % size for number in row] for row in rows]
    orders = (tuple(row[position % size] for position in range(length)) for row in rows)
    return [list(order) for order in dict.fromkeys(orders)]


def _search_rows(definition: Definition) -> list[list[Slot]]:
    by_type = [[task for task in definition.search_tasks if task.type == kind] for kind in TaskType]
    # Alternating the types gives each person an even mix, even of a few tasks.
    tasks = [task for pair in zip_longest(*by_type) for task in pair if task]
    rows = []
    for order in _orders(len(tasks), definition.task_count):
        chosen = [tasks[index] for index in order]
        if definition.shuffle != Shuffle.HALF:
            rows.append([Slot(search_task=task.key, shuffled=definition.shuffle == Shuffle.ALWAYS) for task in chosen])
            continue
        # Every other task of each type is shuffled, and a twin cell shuffles the rest.
        alternate = {task.key for task in sorted(chosen, key=lambda task: task.type)[::2]}
        for twin in (False, True):
            rows.append([Slot(search_task=task.key, shuffled=(task.key in alternate) == twin) for task in chosen])
    return rows


def tasks_for(
    definition: Definition, cell: Cell, *, ranking: Sequence[str] = (), turn: int = 0, seed: int = 0
) -> list[Task]:
    """Return one person's tasks, in order.

    A ranked design needs `ranking`, the keys of all articles with the most interesting first. The assigned design
    rotates articles by `turn`, the person's place among those in the cell, from 0. `seed` shuffles search results.
    """
    if definition.kind == "search":
        by_key = {task.key: task for task in definition.search_tasks}
        return [_search_task(by_key[slot.search_task], slot, order, seed) for order, slot in enumerate(cell.slots, 1)]
    articles = {article.key: article for article in definition.articles}
    if definition.needs_ranking and sorted(ranking) != sorted(articles):
        raise ValueError("A ranking holds the key of every article once.")
    pools = article_pools(definition)
    # Each cell starts where the cells before it left off, so assigned articles are even from the first round.
    given = Counter(slot for earlier in cells(definition)[: cell.number - 1] for slot in earlier.slots)
    tasks = []
    for position, slot in enumerate(cell.slots):
        if definition.needs_ranking:
            ranked = [key for key in ranking if definition.design == Design.RANKED or articles[key].genre == slot.genre]
            article = articles[ranked[0 if slot.condition == Condition.INTERESTING else -1]]
        else:
            article = pools[slot][(given[slot] + turn) % len(pools[slot])]
            given[slot] += 1
        factors = {"genre": article.genre, "condition": slot.condition}
        columns: dict[str, str | int] = {"order": position + 1, "stimulus_id": article.key}
        tasks.append(Task(article.key, columns | {name: value for name, value in factors.items() if value}))
    return tasks


def _search_task(task: SearchTask, slot: Slot, order: int, seed: int) -> Task:
    original = list(range(len(task.results)))
    shown = original.copy()
    generator = random.Random(f"{seed}:{task.key}")
    while slot.shuffled and shown == original:
        generator.shuffle(shown)
    columns: dict[str, str | int] = {
        "order": order,
        "stimulus_id": task.key,
        "task_type": task.type,
        "ranking": "shuffled" if slot.shuffled else "original",
        "images": "with" if task.has_images else "without",
        "result_order": " ".join(str(index + 1) for index in shown),
    }
    return Task(task.key, columns, shown)
