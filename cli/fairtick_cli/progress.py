"""A run's progress: a bar in a terminal, and an occasional line anywhere else."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from fairtick_cli.output import say

_SECONDS_BETWEEN_LINES = 10


@contextmanager
def showing_progress(played_before: int, planned: int) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with the number of matches played."""
    started_at = last_line_at = time.monotonic()
    estimated_for, ends_at = played_before, 0.0
    last_line_for = played_before
    bar = Progress(
        BarColumn(),
        TextColumn("{task.description}"),
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
        refresh_per_second=2,  # drawing takes time from the cores that play
    )
    task = bar.add_task("", total=planned)

    def update(played: int) -> None:
        nonlocal last_line_at, last_line_for, estimated_for, ends_at
        now = time.monotonic()
        if played > estimated_for:
            seconds_per_match = (now - started_at) / (played - played_before)
            estimated_for, ends_at = played, now + seconds_per_match * (planned - played)
        status = f"{played}/{planned} matches"
        if ends_at > now:
            status += f", about {timedelta(seconds=round(ends_at - now))} left"
        bar.update(task, completed=played, description=status)
        if bar.disable and played != last_line_for and now - last_line_at >= _SECONDS_BETWEEN_LINES:
            last_line_at, last_line_for = now, played
            say(status)

    with bar:
        yield update
