"""What the command line needs of an adapter, and what adapters need to know of their caller."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import Protocol

from urlhygiene.pipeline.build import Build

Locate = Callable[[str, str], str | None]
"""The URL that the generator alone gives a source with this name and text, if it is a page."""


@dataclass(frozen=True)
class Surveyed:
    build: Build
    locate: Locate
    suffixes: tuple[str, ...]
    """The endings of source files."""
    prefers_yaml: bool
    """The style for front matter in a file that has none."""


class Survey(Protocol):
    def __call__(self, config: Path, scratch: Path, *, render: bool) -> Surveyed:
        """Run the generator in `Mode.SURVEY`, whether or not the config enables our plugin.

        Without `render`, the build need only get as far as its plan.
        """


def callers(module_suffix: str) -> Iterator[FrameType]:
    """The running functions of a module. No setting tells that a generator is previewing."""
    frame: FrameType | None = sys._getframe(1)
    while frame:
        if f".{frame.f_globals.get('__name__')}".endswith(f".{module_suffix}"):
            yield frame
        frame = frame.f_back
