"""Working on one piece while the next is read. Arrow and zlib let go of the interpreter's lock, so both advance."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice, starmap
from typing import TypeVar

PIECES_AHEAD = 2

Result = TypeVar("Result")


def in_a_thread(work: Callable[..., Result], pieces: Iterable[tuple]) -> Iterator[Result]:
    """Yield `work(*piece)` for each piece, in order. The pieces are read here, with this thread's connection."""
    pieces = iter(pieces)
    yield from starmap(work, islice(pieces, 1))  # Most tables are one piece, which a thread would only hold up.
    waiting: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(1) as thread:
        for piece in pieces:
            waiting.append(thread.submit(work, *piece))
            if len(waiting) > PIECES_AHEAD:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
